// Life inside another page. An address may add ?alone, and in a frame &share=<the host's address>.

import { SITE } from "./network.js";

const query = new URLSearchParams(location.search);

export const isFramed = window.parent !== window;

/** One puzzle, with no header and no way on to the others but the full game. */
export const isAlone = query.has("alone");

/** What to share in place of the game's own address. Outside a frame, anyone's link could set it. */
export const hostAddress = isFramed ? query.get("share")?.match(/^https?:\/\/\S+$/)?.[0] : undefined;

/** Taking the focus would scroll the host and take its keyboard, so a frame waits until it has been given it. */
export const mayTakeFocus = () => !isFramed || document.hasFocus();

/** @param {string} hash */
export const inFullGame = (hash) => new URL(hash, SITE).href;

/**
 * Any page may be the host, so nothing that is told here may hold a part of an answer.
 * @param {"height" | "result"} what
 * @param {Record<string, unknown>} facts
 */
export function tellHost(what, facts) {
  if (isFramed) window.parent.postMessage({ type: `puzzles:${what}`, ...facts }, "*");
}
