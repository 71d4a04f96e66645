// Figures from the saves of one edition.

import { addDays, isDate } from "./dates.js";
import { isOnTheDay, isPlay } from "./saves.js";

/** @import { DayMark, Save } from "./index.js" */

export const MOST_OVER = 3;

/** @param {Save[]} saves */
export function dayMarks(saves) {
  /** @type {[DayMark, (save: Save) => unknown][]} A later mark replaces an earlier one. */
  const tests = [
    ["begun", isPlay],
    ["late", ({ result }) => result?.solved],
    ["done", isOnTheDay],
  ];
  return new Map(tests.flatMap(([mark, fits]) => saves.filter(fits).map(({ date }) => [String(date), mark])));
}

/**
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

/** @param {Save[]} saves */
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
