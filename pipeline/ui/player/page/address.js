// An address is #<edition>/<date or "practice">/<slot>, and may stop after any part.

export const PRACTICE = "practice";

/** @param {string[]} parts */
export const addressOf = (...parts) => `#${parts.map(encodeURIComponent).join("/")}`;

/** @param {string} part */
function decoded(part) {
  try {
    return decodeURIComponent(part);
  } catch {
    return part;
  }
}

/** @param {string} hash */
export function parseAddress(hash) {
  const [edition = "", date = "", ...rest] = hash
    .replace(/^#|\/+$/g, "")
    .split("/")
    .map(decoded);
  return { edition, date, slot: rest.join("/") };
}
