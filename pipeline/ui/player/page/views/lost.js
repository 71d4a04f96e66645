// What stands in place of a puzzle that cannot be opened.

import { addressOf } from "../address.js";
import { isDate, PRACTICE } from "../client/index.js";
import { today } from "../clock.js";
import { button, make } from "../dom.js";
import { defaultDate } from "../state/route.js";
import { dateText, t } from "../text.js";
import { showNotice } from "./table.js";

/** @import { Place } from "../places.js" */

/**
 * @param {Place | null} place
 * @param {() => unknown} retry
 */
export function showFailure(place, retry) {
  const toToday =
    place !== null &&
    place.date !== today() &&
    make("a", { class: "button", href: addressOf(place.index.language) }, t("toToday"));
  showNotice(t("lost.network"), toToday, button(t("retry"), retry, { class: "primary" }));
}

/**
 * @param {Place} place
 * @param {string} key
 * @param {string} name What the address named.
 * @param {boolean} isPreview
 */
export function showLost({ index, dates }, key, name, isPreview) {
  const link = (/** @type {string} */ label, /** @type {string[]} */ ...parts) =>
    make("a", { class: "button", href: addressOf(index.language, ...parts) }, t(label));
  const hasToday = dates.includes(defaultDate(index, today(), isPreview));
  const latest = dates.at(-1);
  const ways = [
    hasToday ? link("toToday") : latest !== undefined && link("toLatest", latest),
    index.practice && link("practice", PRACTICE),
  ];
  ways.find((way) => way instanceof Element)?.classList.add("primary");
  const coming = index.days.find(({ date }) => date > today())?.date;
  const next = !hasToday && coming ? ` ${t("lost.coming", { date: dateText(coming) })}` : "";
  showNotice(t(key, { name: isDate(name) ? dateText(name) : name }) + next, ...ways);
}
