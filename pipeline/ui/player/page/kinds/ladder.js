import { make } from "../dom.js";
import { t } from "../text.js";
import { ladderView, rungs } from "../views/ladder.js";

/** @type {import("./index.js").Kind} */
export const ladder = {
  view: ladderView,
  marks: { right: "right", changed: "changed", goal: "goal" },
  example() {
    const words = t("rules.ladder.words").split(" ");
    return [make("ol", {}, ...rungs(words, words[words.length - 1], (word) => word.toUpperCase()))];
  },
};
