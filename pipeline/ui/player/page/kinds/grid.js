import { t } from "../text.js";
import { answerPicture, gridView } from "../views/grid.js";

/** @import { Cell, Grid, Seat } from "../client/index.js" */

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
  view: gridView,
  marks: { word: "path first", open: "path first open", dead: "path first dead", far: "far", pointed: "pointed" },
  example() {
    const [rows, words] = [t("rules.grid.rows").split(" "), t("rules.grid.words").split(" ")];
    const puzzle = /** @type {Grid} */ ({ rows, words, solution: { words, cells: EXAMPLE_PATH } });
    return answerPicture(/** @type {Seat} */ ({ locale: t("locale") }), puzzle);
  },
};
