// The interface's words, from one file of strings a language.

/** @typedef {Record<string, string | number>} Values */
/** @typedef {{ key: string, values?: Values, bad?: boolean }} Message What the game has to say. */

const NORWEGIAN = ["nb", "nn", "no"];
/** @type {Record<string, string | Record<string, string>>} */
let strings = {};

/**
 * The interface's language for an edition's or a browser's locale.
 * @param {string} locale
 */
export const interfaceOf = (locale) => (NORWEGIAN.includes(locale.toLowerCase().split("-")[0]) ? "nb" : "en");

/** @param {typeof strings} chosen */
export function useStrings(chosen) {
  strings = chosen;
}

/**
 * A string with its {names} filled in. One that has plural forms goes by `count`.
 * @param {string} key
 * @param {Values} values
 */
export function t(key, values = {}) {
  const entry = strings[key] ?? key;
  const text = typeof entry === "string" ? entry : entry[values.count === 1 ? "one" : "other"];
  return text.replace(/\{(\w+)\}/g, (_, name) => String(values[name]));
}

/**
 * @param {string} date YYYY-MM-DD
 * @param {Intl.DateTimeFormatOptions} parts
 */
export function dateText(date, parts = { day: "numeric", month: "long", year: "numeric" }) {
  return new Date(date).toLocaleDateString(t("locale"), { ...parts, timeZone: "UTC" });
}
