import { button, make } from "../dom.js";
import { GridGame } from "../state/grid.js";
import { t } from "../text.js";
import { choices, closeDialog, openDialog } from "./dialog.js";
import { gridPicture } from "./grid.js";
import { rungs } from "./ladder.js";

/** @import { Cell, Grid } from "../puzzles.js" */

/** @type {Cell[]} Each language's example grid has its two words along this path. */
const EXAMPLE_PATH = [
  [0, 0],
  [0, 1],
  [1, 1],
  [2, 1],
  [2, 2],
  [2, 3],
];

const EXAMPLES = {
  ladder() {
    const words = t("rules.ladder.words").split(" ");
    return [make("ol", {}, ...rungs(words, words[words.length - 1], (word) => word.toUpperCase()))];
  },
  grid() {
    const [rows, words] = [t("rules.grid.rows").split(" "), t("rules.grid.words").split(" ")];
    const game = new GridGame(
      ["", "", t("locale")],
      /** @type {Grid} */ ({ rows, words, solution: { words, cells: EXAMPLE_PATH } }),
    );
    game.reveal();
    return gridPicture(game);
  },
};

/** @param {"ladder" | "grid"} kind */
export function showRules(kind) {
  const picture = make(
    "div",
    { class: "example", role: "img", "aria-label": t(`rules.${kind}.example`) },
    ...EXAMPLES[kind](),
  );
  openDialog(
    t(`rules.${kind}.title`),
    make("ul", {}, ...[1, 2, 3].map((line) => make("li", {}, t(`rules.${kind}.${line}`)))),
    picture,
    make("p", { class: "faint" }, t(`rules.${kind}.keys`)),
    choices(button(t("play"), closeDialog, { class: "primary", autofocus: true })),
  );
}
