// What the browser remembers for this site. What it refuses to store is held until the page closes.

import { SITE } from "./network.js";

const PREFIX = `puzzles ${SITE.pathname} `;
/** Under this, names are shared by all the sites of an origin. */
export const SHARED = "puzzles:";
/** @type {Map<string, string>} */
const refused = new Map();

export const canSave = () => refused.size === 0;

/** Asks the browser not to clear this origin's storage of its own accord. */
export const askToPersist = () => navigator.storage?.persist?.().catch(console.warn);

/**
 * @param {string} name
 * @returns {any} Whatever is stored, which may be anything; null if nothing is.
 */
export function recall(name, prefix = PREFIX) {
  try {
    return JSON.parse(refused.get(prefix + name) ?? localStorage.getItem(prefix + name) ?? "null");
  } catch {
    return null;
  }
}

/**
 * @param {string} name
 * @param {unknown} value
 */
export function remember(name, value, prefix = PREFIX) {
  refused.set(prefix + name, JSON.stringify(value));
  try {
    for (const [key, text] of refused) {
      localStorage.setItem(key, text);
      refused.delete(key);
    }
  } catch (error) {
    console.warn(error);
  }
}

/**
 * What is stored under names with this beginning, by the rest of each name.
 * @param {string} beginning
 * @returns {[string, any][]}
 */
export function recallAll(beginning, prefix = PREFIX) {
  const keys = new Set(refused.keys());
  try {
    for (const key of Object.keys(localStorage)) keys.add(key);
  } catch (error) {
    console.warn(error);
  }
  const start = prefix + beginning;
  const names = [...keys].filter((key) => key.startsWith(start)).map((key) => key.slice(start.length));
  return names.sort().map((name) => [name, recall(name, start)]);
}

/** @param {(name: string) => unknown} changed Gets each name that another tab of this site writes. */
export function watchOtherTabs(changed) {
  addEventListener("storage", ({ key }) => key?.startsWith(PREFIX) && changed(key.slice(PREFIX.length)));
}
