// What the browser remembers. Where it refuses to store anything, play goes on without.

import { addDays } from "../dates.js";

/** @import { Game } from "./games.js" */

const PREFIX = "puzzles:";

/**
 * @param {string} name
 * @returns {any} Whatever is stored, which may be anything; null if nothing is.
 */
export function recall(name) {
  try {
    return JSON.parse(localStorage.getItem(PREFIX + name) ?? "null");
  } catch {
    return null;
  }
}

/**
 * @param {string} name
 * @param {unknown} value
 */
export function remember(name, value) {
  try {
    localStorage.setItem(PREFIX + name, JSON.stringify(value));
  } catch (error) {
    console.warn(error);
  }
}

/** @param {Game} game */
export const restore = (game) => game.restore(recall(`play:${game.puzzle.id}`));

/**
 * The edition's puzzles that were solved without Reveal, by id.
 * @param {string} edition
 * @returns {Record<string, { date: string, onTheDay: boolean }>}
 */
const solvedIn = (edition) => ({ ...recall(`solved:${edition}`) });

/**
 * @param {Game} game
 * @param {string} edition
 * @param {string} date The puzzle's.
 * @param {string} today
 */
export function save(game, edition, date, today) {
  const { id } = game.puzzle;
  remember(`play:${id}`, game.progress);
  if (game.won && !game.revealed) {
    remember(`solved:${edition}`, { [id]: { date, onTheDay: date === today }, ...solvedIn(edition) });
  }
}

/**
 * The dates on which something is solved.
 * @param {string} edition
 */
export const solvedDates = (edition) => new Set(Object.values(solvedIn(edition)).map((solved) => solved?.date));

/**
 * The days in a row with a puzzle solved on its own day. Today cannot break it until it is over.
 * @param {string} edition
 * @param {string} today
 */
export function streak(edition, today) {
  const dates = new Set(Object.values(solvedIn(edition)).map((solved) => solved?.onTheDay && solved.date));
  const last = dates.has(today) ? today : addDays(today, -1);
  let days = 0;
  while (dates.has(addDays(last, -days))) days++;
  return days;
}
