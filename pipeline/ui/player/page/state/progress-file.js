// All of a player's progress as one file, to carry to another device.

import { asSave } from "../client/index.js";
import { recall, remember } from "../storage.js";
import { allSaves, mergeSave } from "./saves.js";

const KIND = "puzzles-progress";
const FORMAT = 2;
const MAX_BYTES = 16 * 2 ** 20;
/** Ids go into a spreadsheet, so they must not be able to hold a formula. */
const ID = /^\w[\w-]*$/;

export const progressFile = () =>
  JSON.stringify({ kind: KIND, format: FORMAT, player: recall("player"), saves: Object.fromEntries(allSaves()) });

/** @param {any} value */
const isObject = (value) => value?.constructor === Object;

/**
 * Whether it is a save that can be read without dropping a field, such as the date that a streak rests on.
 * @param {any} save
 */
function isWhole(save) {
  if (!isObject(save) || !Array.isArray(save.moves)) return false;
  return Object.entries(asSave(save)).every(([name, read]) => read !== undefined || !(name in save));
}

/**
 * Merges the file with what is here, or changes nothing.
 * @param {File} file
 * @returns {Promise<import("../client/index.js").Message>}
 */
export async function loadProgress(file) {
  const content = file.size > MAX_BYTES ? null : await new Response(file).json().catch(() => null);
  if (content?.kind === KIND && content.format > FORMAT) return { key: "progress.newer", bad: true };
  const isOurs = content?.kind === KIND && content.format === FORMAT && isObject(content.saves);
  const saves = isOurs ? Object.entries(content.saves) : [];
  if (!isOurs || !saves.every(([id, save]) => ID.test(id) && isWhole(save))) {
    return { key: "progress.bad", bad: true };
  }
  for (const [id, save] of saves) mergeSave(id, asSave(save));
  if (!recall("player") && typeof content.player === "string" && ID.test(content.player)) {
    remember("player", content.player);
  }
  return { key: "progress.loaded", values: { count: saves.length } };
}
