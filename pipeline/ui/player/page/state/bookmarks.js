// Where the player was, in each edition.

import { addDays, isPlay, PRACTICE } from "../client/index.js";
import { recall, remember } from "../storage.js";
import { saveOf } from "./saves.js";

/** @import { Game } from "../client/index.js" */

/** @param {Game} game */
export function noteOpened({ seat, puzzle }) {
  if (seat.date === PRACTICE) remember(`practice:${seat.edition}`, puzzle.id);
}

/** @param {Game} game */
export function notePlayed({ seat, puzzle }) {
  remember(`played:${seat.edition}`, { id: puzzle.id, slot: seat.slot });
}

/**
 * The game for an address that names none: the practice puzzle last open, or else the first unfinished.
 * @param {Game[]} games
 */
export function usualGame(games) {
  const last = games[0]?.seat.date === PRACTICE && recall(`practice:${games[0].seat.edition}`);
  return games.find(({ puzzle }) => puzzle.id === last) ?? games.find(({ result }) => !result) ?? games[0];
}

/**
 * The puzzle last played, if it is yesterday's and can still count for the streak.
 * @param {string} edition
 * @param {string} today
 */
export function leftOverMidnight(edition, today) {
  const { id, slot } = recall(`played:${edition}`) ?? {};
  const [save, date] = [saveOf(id), addDays(today, -1)];
  const isLeft = save && isPlay(save) && !save.result && save.date === date && save.began === date;
  return isLeft ? { date, slot: String(slot) } : null;
}
