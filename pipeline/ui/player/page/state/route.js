// From an address to what it names, or to the reason why it names nothing.

import { isDate, PRACTICE } from "../client/index.js";

/** @import { Index } from "../client/index.js" */

/**
 * The edition last played, or else the first in a language that the browser asks for.
 * @param {Index[]} indexes
 * @param {unknown} last
 * @param {readonly string[]} preferred
 */
export function usualEdition(indexes, last, preferred) {
  const root = (/** @type {string} */ tag) => tag.split("-")[0].replace(/^n[no]$/, "nb");
  const spoken = preferred.flatMap((tag) => indexes.filter((i) => root(i.locale || i.language) === root(tag)));
  return indexes.find((index) => index.language === last) ?? spoken[0] ?? indexes[0];
}

/**
 * The dates that may be opened. Players get none after today.
 * @param {Index} index
 * @param {string} today
 * @param {boolean} isPreview
 */
export function openDates(index, today, isPreview) {
  return index.days.map(({ date }) => date).filter((date) => isPreview || date <= today);
}

/**
 * The day for an address without one. The preview takes the nearest to today that there is.
 * @param {Index} index
 * @param {string} today
 * @param {boolean} isPreview
 */
export function defaultDate(index, today, isPreview) {
  const nearest = index.days.find(({ date }) => date >= today) ?? index.days.at(-1);
  return isPreview && nearest ? nearest.date : today;
}

/**
 * The key of the string that says why the date cannot be opened, if it cannot.
 * @param {Index} index
 * @param {string} date
 * @param {string} today
 * @param {boolean} isPreview
 */
export function dateFault(index, date, today, isPreview) {
  if (date === PRACTICE) return index.practice ? null : "lost.practice";
  if (!isDate(date)) return "lost.date";
  if (openDates(index, today, isPreview).includes(date)) return null;
  if (date === today) return "lost.today";
  return date > today && !isPreview ? "lost.future" : "lost.day";
}
