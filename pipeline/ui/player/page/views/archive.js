import { addressOf, linkTo } from "../address.js";
import { addDays, dayMarks, PRACTICE, streaks } from "../client/index.js";
import { today } from "../clock.js";
import { button, classes, fill, make } from "../dom.js";
import { savesIn } from "../state/saves.js";
import { dateText, t } from "../text.js";
import { choices, openDialog } from "./dialog.js";

/** @import { Place } from "../places.js" */

const A_MONDAY = "2024-01-01";

/**
 * @param {Place} place
 * @param {string} month YYYY-MM
 */
function monthCells({ index, dates, date: open }, month) {
  const marks = dayMarks(savesIn(index.language));
  const first = `${month}-01`;
  const run = (/** @type {string} */ from, /** @type {number} */ length) =>
    Array.from({ length }, (_, i) => addDays(from, i));
  const weekdays = run(A_MONDAY, 7).map((date) =>
    make("b", { "aria-hidden": "true" }, dateText(date, { weekday: "narrow" })),
  );
  const blanks = Array.from({ length: (new Date(first).getUTCDay() + 6) % 7 }, () => make("span"));
  const days = run(first, 31)
    .filter((date) => date.startsWith(month))
    .map((date) => {
      const number = String(Number(date.slice(8)));
      if (!dates.includes(date)) return make("span", { "aria-hidden": "true" }, number);
      const mark = marks.get(date);
      const attributes = {
        href: linkTo(index.language, date),
        class: classes({ [String(mark)]: mark, today: date === today() }),
        "aria-current": date === open && "page",
        "aria-label": mark ? `${dateText(date)}, ${t(`archive.${mark}`)}` : dateText(date),
      };
      return make("a", attributes, number);
    });
  return [...weekdays, ...blanks, ...days];
}

/**
 * A month at a time, with a link for each day that can be opened.
 * @param {Place} place
 */
export function calendarOf(place) {
  const { dates, date } = place;
  const months = [...new Set(dates.map((each) => each.slice(0, 7)))];
  const heading = make("h3", { "aria-live": "polite" });
  const calendar = make("div", { class: "calendar" });
  const entry = (/** @type {string} */ mark) => make("span", {}, make("i", { class: mark }), t(`archive.${mark}`));
  const legend = make("p", { class: "legend faint", "aria-hidden": "true" }, ...["done", "late", "begun"].map(entry));
  let shown = months.length - 1;
  const turnTo = (/** @type {number} */ month) => {
    if (!months[month]) return;
    shown = month;
    heading.textContent = dateText(`${months[month]}-01`, { month: "long", year: "numeric" });
    fill(calendar, ...monthCells(place, months[month]));
    back.setAttribute("aria-disabled", String(month === 0));
    on.setAttribute("aria-disabled", String(month === months.length - 1));
  };
  const back = button("‹", () => turnTo(shown - 1), { class: "icon", "aria-label": t("archive.earlier") });
  const on = button("›", () => turnTo(shown + 1), { class: "icon", "aria-label": t("archive.later") });
  turnTo(shown);
  turnTo(months.indexOf(date.slice(0, 7)));
  return [months.length > 0 && make("div", { class: "bar" }, back, heading, on), calendar, legend];
}

/** @param {Place} place */
export function showArchive(place) {
  const { index } = place;
  const { current } = streaks(savesIn(index.language), today());
  openDialog(
    t("archive"),
    ...calendarOf(place),
    make("p", { class: "faint" }, `${t("streak", { count: current })}. ${t("streak.rule")}`),
    choices(
      index.practice && make("a", { class: "button", href: addressOf(index.language, PRACTICE) }, t("practice")),
      make("a", { class: "button primary", href: addressOf(index.language) }, t("toToday")),
    ),
  );
}
