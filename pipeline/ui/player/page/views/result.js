import { addressOf } from "../address.js";
import { button, make } from "../dom.js";
import { t } from "../text.js";
import { choices, openDialog } from "./dialog.js";

/** @import { Place } from "../app.js" */
/** @import { Game } from "../state/games.js" */

const MOST_SQUARES = 20;

/** @param {Game} game */
export const nameOf = (game) => t(`${game.kind}.name`, { label: game.label });

/** @param {Game} game */
export function outcome(game) {
  if (game.revealed) return t("result.revealed");
  const over = game.score - game.puzzle.par;
  const values = {
    score: t(`${game.kind}.score`, { count: game.score }),
    over,
    hints: t("hints", { count: game.hints }),
  };
  return t(`result.${over ? "over" : "par"}${game.hints ? "Hinted" : ""}`, values);
}

/**
 * Counts and squares, and no word or cell of the answer.
 * @param {Place} place
 * @param {Game} game
 */
function sharedText({ index, date, number }, game) {
  const { par } = game.puzzle;
  const squares = game.revealed
    ? "⬜".repeat(par)
    : "🟩".repeat(par) + "🟨".repeat(Math.min(game.score - par, MOST_SQUARES));
  const heading = [t("title"), number ? t("number", { number }) : t("practice"), nameOf(game)].join(" · ");
  const link = new URL(addressOf(index.language, date, game.slot), location.href);
  return [heading, squares + "💡".repeat(game.hints), outcome(game), link].join("\n");
}

/**
 * To the clipboard, or where a browser refuses that, in a box to copy from.
 * @param {string} text
 * @param {(text: string) => void} say
 */
export async function copy(text, say) {
  try {
    await navigator.clipboard.writeText(text);
    say(t("copied"));
  } catch {
    const box = make("textarea", { readonly: true, rows: 5, "aria-labelledby": "dialog-title" }, text);
    openDialog(t("copyThis"), box);
    box.select();
  }
}

/**
 * @param {string} text
 * @param {(text: string) => void} say
 */
async function share(text, say) {
  try {
    await navigator.share({ text });
  } catch (error) {
    if (/** @type {Error} */ (error).name !== "AbortError") await copy(text, say);
  }
}

/**
 * @param {Place} place
 * @param {Game} game
 * @param {(text: string) => void} say
 */
export function resultCard(place, game, say) {
  const { games, index, date } = place;
  const figure = (/** @type {string} */ key, /** @type {number | string} */ value) =>
    make("div", {}, make("dt", {}, t(key)), make("dd", {}, String(value)));
  const turn = games.indexOf(game);
  const next = [...games.slice(turn), ...games.slice(0, turn)].find((other) => !other.won);
  return [
    make(
      "dl",
      {},
      figure(`${game.kind}.unit`, game.revealed ? "–" : game.score),
      figure("result.parLabel", game.puzzle.par),
      figure("result.hintsLabel", game.hints),
    ),
    choices(
      button(t("share"), () => share(sharedText(place, game), say), { class: next ? undefined : "primary" }),
      next
        ? make("a", { class: "button primary", href: addressOf(index.language, date, next.slot) }, t("next"))
        : make("p", { class: "faint" }, t("allDone")),
    ),
  ];
}
