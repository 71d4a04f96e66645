// The preview's extras under each puzzle.

import { button, make } from "../dom.js";
import { t } from "../text.js";
import { copy } from "./sharing.js";

/**
 * @param {import("../client/index.js").Game} game
 * @param {string} command
 * @param {() => void} reset
 * @param {(text: string) => void} say
 */
export function reviewerExtras({ puzzle, seat }, command, reset, say) {
  const veto = `${command} veto ${puzzle.id} --reason ""`;
  const scores = t("review.scores", { difficulty: puzzle.difficulty, obscurity: puzzle.obscurity });
  return [
    make("p", {}, make("b", {}, puzzle.id), ` · ${seat.slot} · ${scores}`),
    make("code", {}, veto),
    button(t("review.copy"), () => copy(veto, say)),
    button(t("review.reset"), reset),
  ];
}
