// An address is #<edition>/<date, "today" or "practice">/<slot>, and may stop after any part.

import { today } from "./clock.js";

const TODAY = "today";

/** @param {string[]} parts */
export const addressOf = (...parts) => `#${parts.map(encodeURIComponent).join("/")}`;

/**
 * A link within the game. Today's holds no date, so a bookmark of it always opens today.
 * @param {string} edition
 * @param {string} date
 * @param {string[]} slot
 */
export function linkTo(edition, date, ...slot) {
  if (date !== today()) return addressOf(edition, date, ...slot);
  return slot.length ? addressOf(edition, TODAY, ...slot) : addressOf(edition);
}

/** @param {string} part */
function decoded(part) {
  try {
    return decodeURIComponent(part);
  } catch {
    return part;
  }
}

/**
 * The date is empty where the address means today.
 * @param {string} hash
 */
export function parseAddress(hash) {
  const [edition = "", date = "", ...rest] = hash
    .replace(/^#|\/+$/g, "")
    .split("/")
    .map(decoded);
  return { edition, date: date === TODAY ? "" : date, slot: rest.join("/") };
}
