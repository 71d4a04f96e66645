// The interface's words, from one file of strings a language.

import { translator } from "./client/index.js";
import { make } from "./dom.js";

/** @import { Game, Message, Translate } from "./client/index.js" */

const SPELLED = ["word", "words", "from", "letter"];
const NORWEGIAN = ["nn", "no"];
/** @type {Translate} A string with its {names} filled in. One that has plural forms goes by `count`. */
export let t = (key) => key;

/**
 * Of the locales that have strings, the nearest to an edition's or a browser's.
 * @param {string} locale
 * @param {string[]} known
 */
export function interfaceOf(locale, known) {
  const tag = locale.toLowerCase().replaceAll("_", "-");
  const [language] = tag.split("-");
  return [tag, language].find((each) => known.includes(each)) ?? (NORWEGIAN.includes(language) ? "nb" : "en");
}

/** @param {Parameters<typeof translator>[0]} strings */
export function useStrings(strings) {
  t = translator(strings);
}

/** @param {Game} game */
export const nameOf = ({ seat }) => t(seat.name.key, seat.name.values);

/**
 * A message as nodes, in which a browser's page translation leaves the puzzle's words alone.
 * @param {Message} message
 */
export function phrased({ key, values = {} }) {
  const apart = Object.fromEntries(SPELLED.map((name) => [name, `\0${values[name]}\0`]));
  const pieces = t(key, { ...values, ...apart }).split("\0");
  return pieces.map((piece, turn) => (turn % 2 ? make("span", { translate: "no" }, piece) : piece));
}

/**
 * @param {string} date YYYY-MM-DD
 * @param {Intl.DateTimeFormatOptions} parts
 */
export function dateText(date, parts = { day: "numeric", month: "long", year: "numeric" }) {
  return new Date(date).toLocaleDateString(t("locale"), { ...parts, timeZone: "UTC" });
}
