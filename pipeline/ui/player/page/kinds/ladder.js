import { make } from "../dom.js";
import { LadderGame } from "../state/ladder.js";
import { t } from "../text.js";
import { ladderView, rungs } from "../views/ladder.js";

/** @type {import("./index.js").Kind} */
export const ladder = {
  puzzlesIn: (pack) => pack.ladders,
  levelOf: (puzzle) => String(puzzle.level),
  play: (seat, puzzle, pack, index) => new LadderGame(seat, puzzle, pack.lexicons[puzzle.lexicon], index.alphabet),
  view: ladderView,
  example() {
    const words = t("rules.ladder.words").split(" ");
    return [make("ol", {}, ...rungs(words, words[words.length - 1], (word) => word.toUpperCase()))];
  },
};
