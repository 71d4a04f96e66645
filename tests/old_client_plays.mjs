// Plays every puzzle of a folder of packs with the given client, and prints the ids that it wins.
import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";

const [client, folder] = process.argv.slice(2);
const rules = await import(pathToFileURL(client));
const files = new Map();
const load = (file) => files.get(file) ?? files.set(file, JSON.parse(readFileSync(file, "utf8"))).get(file);

function winsLadder(lexicon, { start, end, par, solution }) {
  const steps = solution.slice(1);
  const legal = steps.every((word, i) => rules.checkLadderMove(lexicon, solution[i], word).ok);
  return legal && solution[0] === start && steps.at(-1) === end && steps.length === par;
}

function winsGrid(grid) {
  const cells = [];
  for (let hint; (hint = rules.gridHint(grid, cells)).next; ) cells.push(hint.next);
  return rules.checkGridPath(grid, cells).won && cells.length === grid.par;
}

const won = [];
for (const [number, { date }] of load(`${folder}/index.json`).days.entries()) {
  const day = await rules.loadDay(folder, date, load);
  for (const ladder of day.ladders) {
    const lexicon = day.lexicons[ladder.lexicon];
    // A hint searches the whole graph, so only the first week asks for one.
    const hinted = number >= 7 || rules.ladderHint(lexicon, ladder.start, ladder.end).remaining === ladder.par;
    if (hinted && winsLadder(lexicon, ladder)) won.push(ladder.id);
  }
  won.push(...day.grids.filter(winsGrid).map((grid) => grid.id));
}
console.log(JSON.stringify(won));
