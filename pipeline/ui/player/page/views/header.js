import { addressOf, PRACTICE } from "../address.js";
import { byId, classes, fill, make } from "../dom.js";
import { streak } from "../state/saves.js";
import { dateText, t } from "../text.js";
import { nameOf } from "./result.js";

/** @import { Place } from "../app.js" */
/** @import { Index } from "../puzzles.js" */
/** @import { Game } from "../state/games.js" */

const language = /** @type {HTMLSelectElement} */ (byId("language"));
const dateBox = /** @type {HTMLInputElement} */ (byId("date"));

/** @param {string} code The interface's language. */
export function translatePage(code) {
  document.documentElement.lang = code;
  document.title = t("title");
  byId("manifest").setAttribute("href", `${code}.webmanifest`);
  for (const element of document.querySelectorAll("[data-text]")) {
    element.textContent = t(element.getAttribute("data-text") ?? "");
  }
  for (const element of document.querySelectorAll("[data-label]")) {
    element.setAttribute("aria-label", t(element.getAttribute("data-label") ?? ""));
  }
  byId("app").hidden = false;
  byId("waiting").hidden = true;
}

/**
 * @param {Place} place
 * @param {Index[]} indexes
 * @param {boolean} isPreview
 */
export function drawHeader({ index, date, dates, today, number }, indexes, isPreview) {
  const isDay = dates.includes(date);
  fill(language, ...indexes.map((each) => make("option", { value: each.language }, each.name)));
  language.value = index.language;
  language.hidden = indexes.length < 2;
  language.onchange = () => {
    const hasDay = indexes[language.selectedIndex].days.some((day) => day.date === date);
    location.hash = isDay && hasDay && date !== today ? addressOf(language.value, date) : addressOf(language.value);
  };

  for (const [id, step] of Object.entries({ earlier: -1, later: 1 })) {
    const other = isDay && dates[dates.indexOf(date) + step];
    byId(id).toggleAttribute("disabled", !other);
    byId(id).onclick = () => other && location.assign(addressOf(index.language, other));
  }

  const day =
    isDay && (date === today ? t("today") : dateText(date, { weekday: "short", day: "numeric", month: "short" }));
  fill(
    byId("when"),
    make("b", {}, date === PRACTICE ? t("practice") : !isPreview && day),
    number > 0 && make("span", { class: "faint" }, t("number", { number })),
  );
  Object.assign(dateBox, { hidden: !isPreview, min: dates[0] ?? "", max: dates.at(-1) ?? "" });
  // Setting it, even to the same date, would disturb someone who is typing there.
  if (dateBox.value !== (isDay ? date : "")) dateBox.value = isDay ? date : "";
  dateBox.onchange = () =>
    dateBox.value && dateBox.validity.valid && location.assign(addressOf(index.language, dateBox.value));
  dateBox.onblur = () => Object.assign(dateBox, { value: isDay ? date : "" });
}

/**
 * The tabs and the streak, which change with play.
 * @param {Place} place
 * @param {Game} [open]
 */
export function drawProgress({ index, date, games, today }, open) {
  const tabs = games.map((game) => {
    const state = game.revealed ? "revealedName" : "solvedName";
    const attributes = {
      href: addressOf(index.language, date, game.slot),
      class: classes({
        [`${game.kind}-tab`]: true,
        done: game.won && !game.revealed,
        shown: game.won && game.revealed,
      }),
      "aria-label": game.won ? t(state, { name: nameOf(game) }) : nameOf(game),
      "aria-current": game === open && "page",
    };
    return make("a", attributes, game.label);
  });
  fill(byId("tabs"), ...tabs);
  tabs.find((_, i) => games[i] === open)?.scrollIntoView({ block: "nearest", inline: "center" });

  const days = streak(index.language, today);
  byId("streak").hidden = !days;
  byId("streak").setAttribute("aria-label", t("streak", { count: days }));
  byId("streak-days").textContent = String(days);
}
