// The plays as `puzzles calibrate` reads them: to download, and to send where the player agrees.

import { today } from "../clock.js";
import { isHeardFrom, post } from "../network.js";
import { recall, remember } from "../storage.js";
import { allSaves, putSave, saveOf } from "./saves.js";

/** @import { Save } from "../client/index.js" */

const COLUMNS = /** @type {const} */ (["id", "player", "solved", "moves", "seconds", "hints"]);
let sending = Promise.resolve();

/** Random, and tied to nothing else. Its letter keeps a spreadsheet from reading it as a number. */
function playerId() {
  const random = () => [...crypto.getRandomValues(new Uint32Array(2))].map((n) => n.toString(36)).join("");
  if (!recall("player")) remember("player", `p${random()}`);
  return String(recall("player"));
}

/**
 * @param {string} id
 * @param {Save} save
 */
function playOf(id, { result, moves, hinted, seconds = 0 }) {
  return {
    id,
    player: playerId(),
    solved: result?.solved ?? false,
    moves: result?.score ?? moves.length,
    seconds: Math.max(0.1, Math.round(seconds * 10) / 10),
    hints: result?.hints ?? hinted.length,
  };
}

/** Saves of format 1 have no time, and so make no plays. */
const timedSaves = () => allSaves().filter(([, { seconds }]) => seconds !== undefined);

/** @param {string} edition */
export function playsAsCsv(edition) {
  const plays = timedSaves().flatMap(([id, save]) => (save.edition === edition ? [playOf(id, save)] : []));
  return [COLUMNS, ...plays.map((play) => COLUMNS.map((name) => play[name]))].map((row) => `${row}\n`).join("");
}

/** @returns {boolean | null} Null until the player has been asked. */
export const consent = () => recall("consent");
/** @param {boolean} isGiven */
export const setConsent = (isGiven) => remember("consent", isGiven);

/** @param {string} state */
const inDoubt = (state) => `${state}, in doubt`;

/** @param {string} url */
async function sendUnsent(url) {
  /** @type {boolean | undefined} */
  let isServerUp;
  for (const [id, save] of timedSaves()) {
    const state = save.result ? "finished" : save.began !== today() && "abandoned";
    if (consent() !== true || !state || save.sent === state) continue;
    if (save.sent === inDoubt(state)) {
      // A server that can be heard now was down then. One that is never heard has had it.
      isServerUp ??= await isHeardFrom(url);
      if (!isServerUp) continue;
    }
    const hasArrived = await post(url, { ...playOf(id, save), edition: save.edition });
    const latest = saveOf(id);
    putSave(id, latest && { ...latest, sent: hasArrived ? state : inDoubt(state) });
  }
}

/**
 * Sends each finished play, and each that was left unfinished on an earlier day. What cannot be
 * sent waits for the next time.
 * @param {string | undefined} url
 */
export function sendPlays(url) {
  if (url && consent()) sending = sending.then(() => sendUnsent(url)).catch(console.warn);
}
