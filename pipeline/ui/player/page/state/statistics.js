// Figures from the saves of one edition.

import { addDays, isDate } from "../dates.js";
import { allSaves, isOnTheDay } from "./saves.js";

/** @import { Save } from "./saves.js" */

/** The last column of the chart holds this many moves over par, and all beyond. */
export const MOST_OVER = 3;

/** @param {string} edition */
export const savesIn = (edition) => allSaves().flatMap(([, save]) => (save.edition === edition ? [save] : []));

/**
 * The dates on which something is solved.
 * @param {Save[]} saves
 */
export const solvedDates = (saves) => new Set(saves.map(({ result, date }) => result?.solved && date));

/**
 * Days in a row with a solved puzzle that was begun on its own day. Today cannot break the
 * current streak until it is over.
 * @param {Save[]} saves
 * @param {string} today
 */
export function streaks(saves, today) {
  const dates = saves.filter(isOnTheDay).map(({ date }) => String(date));
  /** @type {Map<string, number>} */
  const runs = new Map();
  for (const date of dates.filter(isDate).sort()) runs.set(date, (runs.get(addDays(date, -1)) ?? 0) + 1);
  return { current: runs.get(today) ?? runs.get(addDays(today, -1)) ?? 0, best: Math.max(0, ...runs.values()) };
}

/**
 * For each level, how many wins were at par, one over, and so on.
 * @param {Save[]} saves
 */
export function overPar(saves) {
  /** @type {Map<string, number[]>} */
  const levels = new Map();
  for (const { level, par, result } of saves) {
    if (!level || !par || !result?.solved || !result.score) continue;
    const counts = levels.get(level) ?? Array(MOST_OVER + 1).fill(0);
    counts[Math.max(0, Math.min(result.score - par, MOST_OVER))]++;
    levels.set(level, counts);
  }
  return levels;
}
