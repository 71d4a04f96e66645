// From seeded wrong paths, follows the hints of each grid of a month, and prints the plays that never end.
import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";

const [folder] = process.argv.slice(2);
const { gamesOf } = await import(pathToFileURL(`${folder}/../client/index.js`));
const load = (file) => JSON.parse(readFileSync(file, "utf8"));
const index = load(`${folder}/index.json`);
let seed = 1;
function below(limit) {
  seed = (seed * 48271) % 2147483647;
  return seed % limit;
}

/** Begins on the edge or along the solution, and wanders off. */
function goAstray(game) {
  for (const cell of game.answer.slice(0, below(game.answer.length))) game.reach(cell);
  while (game.isBlank) game.pick([below(game.letters.length), below(game.letters[0].length)]);
  for (let steps = 1 + below(12); steps > 0; steps--) game.step([[0, 1], [1, 0], [0, -1], [-1, 0]][below(4)]);
}

const seen = { plays: 0, lost: [] };
for (const { file } of index.days.slice(0, 31)) {
  for (const game of gamesOf({ ...load(`${folder}/${file}`), ladders: [] }, index)) {
    await game.loadClues(folder, index, load);
    for (let play = 0; play < 20; play++, seen.plays++) {
      game.restore(null);
      goAstray(game);
      const from = String(game.moves);
      // One press for the clue, and one for each cell.
      for (let press = 0; press <= game.puzzle.par; press++) {
        game.hint();
        if (game.pointedAt) game[play % 2 ? "pick" : "enter"](game.pointedAt);
      }
      if (!game.won) seen.lost.push([game.puzzle.id, from]);
    }
  }
}
console.log(JSON.stringify(seen));
