// Answers the questions on standard input with the module that games copy.
import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";

const [module, folder] = process.argv.slice(2);
const rules = await import(pathToFileURL(module));
const answers = [];
const lexicons = {}; // Kept from day to day, since the first hint in each is the slowest.
for (const { date, moves, hints, paths } of JSON.parse(readFileSync(0, "utf8"))) {
  const day = await rules.loadDay(folder, date, async (file) => JSON.parse(readFileSync(file, "utf8")));
  const lexicon = (index) => (lexicons[day.ladders[index].lexicon] ??= day.lexicons[day.ladders[index].lexicon]);
  answers.push({
    moves: moves.map(([index, from, to]) => rules.checkLadderMove(lexicon(index), from, to).ok),
    hints: hints.map(([index, from]) => rules.ladderHint(lexicon(index), from, day.ladders[index].end)),
    paths: paths.map(([index, cells]) => rules.checkGridPath(day.grids[index], cells).won),
  });
}
console.log(JSON.stringify(answers));
