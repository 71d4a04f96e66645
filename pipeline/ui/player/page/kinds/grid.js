import { GridGame } from "../state/grid.js";
import { t } from "../text.js";
import { gridPicture, gridView } from "../views/grid.js";

/** @import { Cell, Grid } from "../puzzles.js" */
/** @import { Seat } from "../state/play.js" */

/** @type {Cell[]} Each language's example grid has its two words along this path. */
const EXAMPLE_PATH = [
  [0, 0],
  [0, 1],
  [1, 1],
  [2, 1],
  [2, 2],
  [2, 3],
];

/** @type {import("./index.js").Kind} */
export const grid = {
  puzzlesIn: (pack) => pack.grids,
  levelOf: (puzzle) => puzzle.size,
  play: (seat, puzzle) => new GridGame(seat, puzzle),
  view: gridView,
  example() {
    const [rows, words] = [t("rules.grid.rows").split(" "), t("rules.grid.words").split(" ")];
    const puzzle = /** @type {Grid} */ ({ rows, words, solution: { words, cells: EXAMPLE_PATH } });
    const game = new GridGame(/** @type {Seat} */ ({ locale: t("locale") }), puzzle);
    game.reveal();
    return gridPicture(game);
  },
};
