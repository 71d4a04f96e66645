// What stands in place of the controls once a puzzle is finished.

import { addressOf, linkTo } from "../address.js";
import { gradeOf, PRACTICE, shareText } from "../client/index.js";
import { today } from "../clock.js";
import { button, make } from "../dom.js";
import { inFullGame, isAlone } from "../frame.js";
import { listing } from "../packs.js";
import { t } from "../text.js";
import { shareButtons, sharingOf } from "./sharing.js";
import { showSummary } from "./summary.js";

/** @import { Game } from "../client/index.js" */
/** @import { Place } from "../places.js" */

/**
 * The address of the next unfinished puzzle. One that was played as its day's leads to today's, once that day is over.
 * @param {Place} place
 * @param {Game} game
 */
function nextAfter({ index, date, games }, game) {
  if (game.began === date && date < today() && listing(index, today())) return addressOf(index.language);
  const turn = games.indexOf(game);
  const next = [...games.slice(turn + 1), ...games.slice(0, turn)].find((other) => !other.result);
  return next && linkTo(index.language, date, next.seat.slot);
}

/**
 * Where the player can go from here, the likeliest first.
 * @param {Place} place
 * @param {Game} game
 */
function waysOn(place, game) {
  const fullGame = inFullGame(addressOf(place.index.language));
  if (isAlone) return [make("a", { class: "button", href: fullGame, target: "_blank" }, t("more"))];
  const next = nextAfter(place, game);
  return [
    ...(next ? [make("a", { class: "button", href: next }, t("next"))] : []),
    ...(place.date === PRACTICE ? [] : [button(t("summary"), () => showSummary(place), { id: "show-summary" })]),
  ];
}

/**
 * The cheer is for the board as it stands. What is shared is the result on record, which playing again does not change.
 * @param {Place} place
 * @param {Game} game
 * @param {(text: string) => void} say
 * @param {() => void} playAgain
 */
export function resultParts(place, game, say, playAgain) {
  const [first, second] = waysOn(place, game);
  const text = shareText(t, game, sharingOf(place, game.seat.slot));
  first?.classList.add("primary");
  return {
    cheer: [make("h3", {}, t(`cheer.${gradeOf(game, game.outcome)}`)), second],
    choices: [...shareButtons(text, say, !first), button(t("again"), playAgain), first],
  };
}
