// The interface's words, from one file of strings a language.

import { make } from "./dom.js";

/** @typedef {Record<string, string | number>} Values */
/** @typedef {{ key: string, values?: Values, bad?: boolean }} Message What the game has to say. */

const SPELLED = ["word", "words", "from", "letter"];
const NORWEGIAN = ["nn", "no"];
/** @type {Record<string, string | Record<string, string>>} */
let strings = {};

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

/** @param {typeof strings} chosen */
export function useStrings(chosen) {
  strings = chosen;
}

/** @param {number} count */
const pluralForm = (count) => new Intl.PluralRules(String(strings.locale)).select(count);

/**
 * A string with its {names} filled in. One that has plural forms goes by `count`.
 * @param {string} key
 * @param {Values} values
 */
export function t(key, values = {}) {
  const entry = strings[key] ?? key;
  const text = typeof entry === "string" ? entry : (entry[pluralForm(Number(values.count))] ?? entry.other);
  return text.replace(/\{(\w+)\}/g, (_, name) => String(values[name]));
}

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
