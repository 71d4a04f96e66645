// The player's progress: one save for each puzzle that they have begun.

import { asSave, isPlay, mergeSaves } from "../client/index.js";
import { recall, recallAll, remember } from "../storage.js";

/** @import { Game, Save } from "../client/index.js" */

const PLAY = "play:";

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

/** @returns {[string, Save][]} Those that hold a play. */
export function allSaves() {
  /** @type {[string, Save][]} */
  const saves = recallAll(PLAY).map(([id, stored]) => [id, asSave(stored ?? {})]);
  return saves.filter(([, save]) => isPlay(save));
}

/** @param {string} edition */
export const savesIn = (edition) => allSaves().flatMap(([, save]) => (save.edition === edition ? [save] : []));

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

/**
 * Takes in a save from elsewhere.
 * @param {string} id
 * @param {Save} other
 */
export const mergeSave = (id, other) => putSave(id, mergeSaves(saveOf(id) ?? other, other));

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
 * Saves a game that has been played. Playing again is not saved, so the first finish stays.
 * @param {Game} game
 */
export function save(game) {
  const kept = saveOf(game.puzzle.id);
  if (game.isReplay || !(kept || isPlay(game.progress))) return;
  game.result = kept?.result ?? game.result;
  putSave(game.puzzle.id, { ...game.progress, sent: kept?.sent });
}

/**
 * Saves only the time, since the moves of a tab that has slept may be older than the save's.
 * @param {Game} game
 */
export function saveSeconds({ puzzle, seconds }) {
  const kept = saveOf(puzzle.id);
  if (kept && !kept.result) putSave(puzzle.id, { ...kept, seconds });
}
