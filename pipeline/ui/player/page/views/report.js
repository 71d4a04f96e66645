// The link with which a player reports a word that the game refused.

import { make } from "../dom.js";
import { t } from "../text.js";

/**
 * The publisher's address, with the values where it has {word}, {edition} or {date}, and else at its end.
 * @param {string} url
 * @param {Record<string, string>} values
 */
function filledIn(url, values) {
  const filled = url.replace(/\{(word|edition|date)\}/g, (_, name) => encodeURIComponent(values[name]));
  if (filled !== url) return filled;
  const address = new URL(url);
  // A mail program takes only its own fields, and reads no plus as a space.
  const fields = address.protocol === "mailto:" ? { body: Object.values(values).join(" ") } : values;
  const added = Object.entries(fields).map(([name, value]) => `${name}=${encodeURIComponent(value)}`);
  address.search = [address.search, ...added].filter(Boolean).join("&");
  return address.href;
}

/**
 * @param {string} url
 * @param {string} word
 * @param {import("../client/index.js").Seat} seat
 */
export function reportLink(url, word, { edition, date }) {
  const href = filledIn(url, { word, edition, date });
  return make("a", { class: "inline", href, target: "_blank", rel: "noreferrer" }, t("report"));
}
