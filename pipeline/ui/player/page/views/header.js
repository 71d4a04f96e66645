import { addressOf, linkTo } from "../address.js";
import { PRACTICE, streaks } from "../client/index.js";
import { today } from "../clock.js";
import { byId, classes, fill, make } from "../dom.js";
import { inFullGame } from "../frame.js";
import { savesIn } from "../state/saves.js";
import { dateText, nameOf, t } from "../text.js";
import { keepLegible } from "./logo.js";

/** @import { Game } from "../client/index.js" */
/** @import { Place } from "../places.js" */
/** @import { Index } from "../client/index.js" */

const STRIP_REACH = 12; // The practice strip shows this many puzzles on each side of the open one.
const turnBox = /** @type {HTMLInputElement} */ (byId("turn"));
const language = /** @type {HTMLSelectElement} */ (byId("language"));
const dateBox = /** @type {HTMLInputElement} */ (byId("date"));

keepLegible(/** @type {HTMLImageElement} */ (byId("logo")));

/** @param {string} code The interface's language. */
export function translatePage(code) {
  document.documentElement.lang = code;
  document.title = t("title");
  const longestWord = Math.max(
    ...t("title")
      .split(" ")
      .map((word) => word.length),
  );
  document.documentElement.style.setProperty("--longest-word", String(longestWord));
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
 * @param {string} id
 * @param {string} label
 * @param {string | false | undefined} address
 */
function setStep(id, label, address) {
  byId(id).toggleAttribute("disabled", !address);
  byId(id).setAttribute("aria-label", t(label));
  byId(id).onclick = () => address && location.assign(address);
}

/**
 * @param {Place} place
 * @param {Index[]} indexes
 * @param {boolean} isPreview
 */
export function drawHeader({ index, date, dates, number }, indexes, isPreview) {
  const isDay = dates.includes(date);
  fill(language, ...indexes.map((each) => make("option", { value: each.language }, each.name)));
  language.value = index.language;
  byId("editions").hidden = indexes.length < 2;
  language.onchange = () => {
    const hasDay = indexes[language.selectedIndex].days.some((day) => day.date === date);
    location.hash = isDay && hasDay ? linkTo(language.value, date) : addressOf(language.value);
  };

  const [before, after] = [-1, 1].map((step) => isDay && dates[dates.indexOf(date) + step]);
  setStep("earlier", "earlier", before && linkTo(index.language, before));
  setStep("later", "later", after && linkTo(index.language, after));
  byId("to-today").hidden = date === today() || !dates.includes(today()) || isPreview;
  byId("full-game").setAttribute("href", inFullGame(addressOf(index.language)));
  byId("to-today").setAttribute("href", addressOf(index.language));

  const day =
    isDay && (date === today() ? t("today") : dateText(date, { weekday: "short", day: "numeric", month: "short" }));
  fill(
    byId("when"),
    make("b", {}, date === PRACTICE ? t("practice") : !isPreview && day),
    number !== undefined && make("span", { class: "faint" }, t("number", { number })),
  );
  Object.assign(dateBox, { hidden: !isPreview || date === PRACTICE, min: dates[0] ?? "", max: dates.at(-1) ?? "" });
  // Setting it, even to the same date, would disturb someone who is typing there.
  if (dateBox.value !== (isDay ? date : "")) dateBox.value = isDay ? date : "";
  dateBox.onchange = () =>
    dateBox.value && dateBox.validity.valid && location.assign(addressOf(index.language, dateBox.value));
  dateBox.onblur = () => Object.assign(dateBox, { value: isDay ? date : "" });
}

/**
 * The number of the open practice puzzle, in a box that takes any other, and the steps to its neighbours.
 * @param {Place} place
 * @param {number} turn
 */
function drawTurn({ index, games }, turn) {
  const linkAt = (/** @type {number} */ at) => games[at] && linkTo(index.language, PRACTICE, games[at].seat.slot);
  setStep("earlier", "practice.earlier", linkAt(turn - 1));
  setStep("later", "practice.later", linkAt(turn + 1));
  Object.assign(turnBox, { value: turn + 1, max: games.length });
  turnBox.onchange = () => {
    const link = linkAt(turnBox.valueAsNumber - 1);
    if (link) location.assign(link);
    turnBox.value = link ? turnBox.value : String(turn + 1);
    turnBox.blur();
  };
  byId("turns").textContent = t("practice.of", { count: games.length });
}

/**
 * The tabs and the streak, which change with play.
 * @param {Place} place
 * @param {Game} [open]
 */
export function drawProgress(place, open) {
  const { index, date, games } = place;
  const turn = open ? games.indexOf(open) : -1;
  const isPractice = date === PRACTICE && turn >= 0;
  const first = isPractice ? Math.max(0, turn - STRIP_REACH) : 0;
  const near = games.slice(first, isPractice ? turn + STRIP_REACH + 1 : undefined);
  const tabs = near.map((game) => {
    const { result, seat } = game;
    // Voice control goes by what the tab shows, so its name must hold that.
    const name = nameOf(game).includes(seat.label) ? nameOf(game) : `${nameOf(game)}, ${seat.label}`;
    const attributes = {
      href: linkTo(index.language, date, seat.slot),
      class: classes({ [`${seat.kind}-tab`]: true, done: result?.solved, shown: result && !result.solved }),
      "aria-label": result ? t(result.solved ? "solvedName" : "revealedName", { name }) : name,
      "aria-current": game === open && "page",
    };
    return make("a", attributes, seat.label);
  });
  const strip = byId("tabs");
  fill(strip, ...tabs);
  strip.hidden = games.length < 2;
  const current = tabs[turn - first];
  if (current) strip.scrollLeft = current.offsetLeft - (strip.clientWidth - current.offsetWidth) / 2;
  byId("practice-turn").hidden = !isPractice;
  byId("when").hidden = isPractice;
  if (isPractice) drawTurn(place, turn);

  const days = streaks(savesIn(index.language), today()).current;
  byId("streak").hidden = !days;
  byId("streak").setAttribute("aria-label", t("streak", { count: days }));
  byId("streak-days").textContent = String(days);
}
