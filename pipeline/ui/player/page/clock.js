// All that the game knows of the time.

import { localDate } from "./client/index.js";

const TICK_MS = 15_000;
const IDLE_MS = 15 * 60_000; // Longer than anyone thinks about a first move.
let lastInput = Date.now();

/** The player's local date. */
export const today = () => localDate();

export const minutesToMidnight = () => Math.ceil((new Date().setHours(24, 0, 0, 0) - Date.now()) / 60_000);

/** Whether the player has left the page alone for a while. */
export const isIdle = () => Math.abs(Date.now() - lastInput) >= IDLE_MS;

/** @param {() => unknown} callback */
export const everyTick = (callback) => setInterval(callback, TICK_MS);

/**
 * Calls back now and then, and whenever the page may have been asleep. After a sleep, a key can
 * come before any timer, so it also calls back ahead of the input that ends an idle spell. Ahead of
 * any other input, a notice would move the board under the player's finger.
 * @param {() => unknown} look
 */
export function watchClock(look) {
  everyTick(look);
  document.addEventListener("visibilitychange", look);
  const lookFirst = () => {
    if (isIdle()) look();
    lastInput = Date.now();
  };
  for (const type of ["keydown", "pointerdown"]) addEventListener(type, lookFirst, { capture: true });
}

/** @param {number} milliseconds */
export const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

export class Stopwatch {
  /** @type {number | null} */
  since = null;

  /**
   * The seconds that it has run since the last lap.
   * @param {boolean} runsOn
   */
  lap(runsOn) {
    const now = performance.now();
    const seconds = (now - (this.since ?? now)) / 1000;
    this.since = runsOn ? now : null;
    return seconds;
  }
}
