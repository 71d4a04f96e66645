// A save: reading one that may be damaged, and choosing between two.

import { isDate, PRACTICE } from "./dates.js";

/** @import { Save } from "./index.js" */

/** @type {(value: any) => number | undefined} */
const asCount = (value) => (Number.isFinite(value) && value >= 0 ? value : undefined);
/** @type {(value: any) => string | undefined} */
const asText = (value) => (typeof value === "string" ? value : undefined);
/** @type {(value: any) => string | undefined} */
const asDate = (value) => (asText(value) && isDate(value) ? value : undefined);
/** @type {(value: any) => any[]} */
const asList = (value) => (Array.isArray(value) ? value : []);

/**
 * @param {any} stored
 * @returns {Save}
 */
export function asSave({ moves, hinted, revealed, edition, date, began, level, par, seconds, result, sent }) {
  return {
    moves: asList(moves),
    hinted: asList(hinted).filter(asText),
    revealed: revealed === true,
    edition: asText(edition),
    date: date === PRACTICE ? date : asDate(date),
    began: asDate(began),
    level: asText(level),
    par: asCount(par),
    seconds: asCount(seconds),
    result: result
      ? { solved: result.solved === true, score: asCount(result.score), hints: asCount(result.hints) ?? 0 }
      : undefined,
    sent: asText(sent),
  };
}

/** @param {Save} save */
export const isOnTheDay = ({ result, date, began }) => Boolean(result?.solved && date && date === began);

/**
 * What a save is worth, the weightiest first. Of two wins the better counts, and of two open plays the longer.
 * @param {Save} save
 */
function ranks(save) {
  const { result, revealed, moves } = save;
  const marks = [isOnTheDay(save), result?.solved, result].map((mark) => Number(Boolean(mark)));
  return [...marks, ...(result ? [-(result.score ?? Infinity), -result.hints] : [Number(revealed), moves.length])];
}

/** @param {Save} save */
export const isPlay = ({ moves, hinted, revealed, result }) =>
  Boolean(moves.length || hinted.length || revealed || result);

/** @type {typeof import("./index.js").mergeSaves} */
export function mergeSaves(own, other) {
  const lead = ranks(other)
    .map((rank, turn) => rank - ranks(own)[turn])
    .find(Boolean);
  const kept = lead && lead > 0 ? other : own;
  if (kept.result) return kept;
  // A puzzle that is still open owes the hints of both devices, and began on the earlier day.
  const [began] = [own.began, other.began].sort();
  return { ...kept, began, hinted: [...new Set([...own.hinted, ...other.hinted])] };
}
