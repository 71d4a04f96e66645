// The player's progress: one save for each puzzle that they have begun.

import { PRACTICE } from "../address.js";
import { isDate } from "../dates.js";
import { recall, recallAll, remember } from "../storage.js";

/** @import { Game } from "../kinds/index.js" */
/**
 * @typedef {object} Result How a puzzle was first finished. It never changes.
 * @property {boolean} solved False if the answer was revealed.
 * @property {number} [score] A save of format 1 may lack it.
 * @property {number} hints
 */
/**
 * @typedef {object} Save
 * @property {unknown[]} moves
 * @property {string[]} hinted
 * @property {boolean} revealed
 * @property {string} [edition]
 * @property {string} [date] The puzzle's date, or PRACTICE.
 * @property {string} [began] The day on which the play began.
 * @property {string} [level] Such as "ladder-3" or "grid-5x5".
 * @property {number} [par]
 * @property {number} [seconds] The time that it was on screen until it was finished.
 * @property {Result} [result]
 * @property {string} [sent] What the publisher was last sent of it: "abandoned" or "finished".
 */

const PLAY = "play:";

/** @type {(value: any) => number | undefined} */
const asCount = (value) => (Number.isFinite(value) && value >= 0 ? value : undefined);
/** @type {(value: any) => string | undefined} */
const asText = (value) => (typeof value === "string" ? value : undefined);
/** @type {(value: any) => string | undefined} */
const asDate = (value) => (asText(value) && isDate(value) ? value : undefined);
/** @type {(value: any) => any[]} */
const asList = (value) => (Array.isArray(value) ? value : []);

/**
 * A save with every field of its proper type. What was stored may be damaged.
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

/** @param {string} id */
export function saveOf(id) {
  const stored = recall(PLAY + id);
  return stored ? asSave(stored) : null;
}

/**
 * @param {string} id
 * @param {Save | null} save
 */
export const putSave = (id, save) => remember(PLAY + id, save);

/** @returns {[string, Save][]} */
export const allSaves = () => recallAll(PLAY).flatMap(([id, stored]) => (stored ? [[id, asSave(stored)]] : []));

/**
 * Whether a stored name is that of the game's save.
 * @param {string} name
 * @param {Game} game
 */
export const isSaveOf = (name, game) => name === PLAY + game.puzzle.id;

/**
 * Whether another tab, or a file, has taken the game's save elsewhere than the game stands.
 * @param {Game} game
 */
export function isOutdated(game) {
  const stateOf = (/** @type {Save} */ { moves, hinted, result }) => JSON.stringify([moves, hinted, result]);
  return !game.isReplay && stateOf(saveOf(game.puzzle.id) ?? asSave({})) !== stateOf(game.progress);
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

/**
 * Takes in a save from elsewhere. The one that is worth more stays, and a tie keeps our own.
 * @param {string} id
 * @param {Save} other
 */
export function mergeSave(id, other) {
  const own = saveOf(id) ?? other;
  const lead = ranks(other)
    .map((rank, turn) => rank - ranks(own)[turn])
    .find(Boolean);
  const kept = lead && lead > 0 ? other : own;
  if (kept.result) return putSave(id, kept);
  // A puzzle that is still open owes the hints of both devices, and began on the earlier day.
  const [began] = [own.began, other.began].sort();
  putSave(id, { ...kept, began, hinted: [...new Set([...own.hinted, ...other.hinted])] });
}

/**
 * Sets the game to its save, and fills in what a save of format 1 does not know of its puzzle.
 * @param {Game} game
 */
export function restore(game) {
  const save = saveOf(game.puzzle.id);
  game.restore(save);
  if (!save || save.par !== undefined) return;
  const result = game.won ? game.outcome : save.result;
  game.result = result && { ...result, solved: result.solved || Boolean(save.result?.solved) };
  putSave(game.puzzle.id, { ...save, ...game.facts, result: game.result });
}

/**
 * Saves a game that has been begun. Playing again is not saved, so the first finish stays.
 * @param {Game} game
 */
export function save(game) {
  if (!game.began || game.isReplay) return;
  const { result, sent } = saveOf(game.puzzle.id) ?? {};
  game.result = result ?? game.result;
  putSave(game.puzzle.id, { ...game.progress, sent });
}

/**
 * Saves only the time, since the moves of a tab that has slept may be older than the save's.
 * @param {Game} game
 */
export function saveSeconds({ puzzle, seconds }) {
  const kept = saveOf(puzzle.id);
  if (kept && !kept.result) putSave(puzzle.id, { ...kept, seconds });
}
