import { addressOf, linkTo } from "../address.js";
import { button, figures, make } from "../dom.js";
import { nameOf } from "../games.js";
import { SITE } from "../network.js";
import { t } from "../text.js";
import { choices, openDialog } from "./dialog.js";

/** @import { Game } from "../kinds/index.js" */
/** @import { Place } from "../places.js" */
/** @import { Result } from "../state/saves.js" */

const MOST_SQUARES = 20;

/**
 * @param {Game} game
 * @param {Result} result
 */
export function resultText(game, { solved, score = game.score, hints }) {
  if (!solved) return t("result.revealed");
  const over = score - game.puzzle.par;
  const values = { score: t(`${game.seat.kind}.score`, { count: score }), over, hints: t("hints", { count: hints }) };
  return t(`result.${over ? "over" : "par"}${hints ? "Hinted" : ""}`, values);
}

/**
 * Counts and squares, and no word or cell of the answer.
 * @param {Place} place
 * @param {Game} game
 * @param {Result} result
 */
function sharedText({ index, date, number }, game, result) {
  const { par } = game.puzzle;
  const over = Math.max(0, (result.score ?? game.score) - par);
  const squares = result.solved ? "🟩".repeat(par) + "🟨".repeat(Math.min(over, MOST_SQUARES)) : "⬜".repeat(par);
  const heading = [t("title"), number ? t("number", { number }) : t("practice"), nameOf(game)].join(" · ");
  const link = new URL(addressOf(index.language, date, game.seat.slot), SITE);
  return [heading, squares + "💡".repeat(Math.min(result.hints, MOST_SQUARES)), resultText(game, result), link].join(
    "\n",
  );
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
 * The result on record, which playing again does not change.
 * @param {Place} place
 * @param {Game} game
 * @param {(text: string) => void} say
 */
export function resultCard(place, game, say) {
  const { games, index, date } = place;
  const result = game.result ?? game.outcome;
  const turn = games.indexOf(game);
  const next = [...games.slice(turn + 1), ...games.slice(0, turn)].find((other) => !other.result);
  const text = sharedText(place, game, result);
  return [
    figures([
      [t(`${game.seat.kind}.unit`), result.solved ? (result.score ?? game.score) : "–"],
      [t("result.parLabel"), game.puzzle.par],
      [t("result.hintsLabel"), result.hints],
    ]),
    choices(
      button(t("share"), () => share(text, say), { class: next ? undefined : "primary" }),
      button(t("copy"), () => copy(text, say)),
      next
        ? make("a", { class: "button primary", href: linkTo(index.language, date, next.seat.slot) }, t("next"))
        : make("p", { class: "faint" }, t("allDone")),
    ),
  ];
}
