// Opens what the address names, and keeps up with the clock, the network and other tabs.

import { addressOf, PRACTICE, parseAddress } from "./address.js";
import { isDate } from "./dates.js";
import { button, byId, make } from "./dom.js";
import { prepareOffline } from "./offline.js";
import { fetchJson, keptPacksIfAllowed, listedPacks, Packs } from "./packs.js";
import { loadDay, loadPractice, localDate } from "./puzzles.js";
import { gamesOf, localeOf } from "./state/games.js";
import { dateFault, defaultDate, openDates, usualEdition } from "./state/route.js";
import { recall, remember, restore } from "./state/saves.js";
import { dateText, interfaceOf, t, useStrings } from "./text.js";
import { showArchive } from "./views/archive.js";
import { showCredits } from "./views/credits.js";
import { closeDialog } from "./views/dialog.js";
import { drawHeader, drawProgress, translatePage } from "./views/header.js";
import { showRules } from "./views/rules.js";
import { openGame, showGame, showNotice } from "./views/table.js";

/** @import { Day, Index } from "./puzzles.js" */
/**
 * @typedef {object} Place Where the player is.
 * @property {Index} index
 * @property {string} date A date, or PRACTICE.
 * @property {string} today
 * @property {string[]} dates Those that may be opened.
 * @property {import("./state/games.js").Game[]} games
 * @property {number} number The day's, or 0.
 * @property {string} [title]
 */

const IDLE_MS = 120_000;
const CLOCK_CHECK_MS = 30_000;

/** @type {{ command?: string, locales: string[] }} */
const { command, locales } = await fetchJson("settings.json");
const strings = await Promise.all(locales.map((locale) => fetchJson(`strings/${locale}.json`)));
const isPreview = Boolean(command);
const packs = isPreview ? new Packs() : await keptPacksIfAllowed();
/** @type {Index[]} */
let indexes = [];
/** @type {Place | null} */
let place = null;
let latestRoute = 0;
let lastInput = 0;
/** @type {string | null} The open date, if it was opened as today. Its history entry outlives a sleeping tab. */
let followed = history.state?.today ?? null;

/** @param {string} locale */
function speak(locale) {
  const nearest = interfaceOf(locale, locales);
  useStrings(strings[locales.indexOf(nearest)]);
  translatePage(nearest);
}

/** @param {unknown} error */
function showFailure(error) {
  console.warn(error);
  const today =
    place &&
    place.date !== place.today &&
    make("a", { class: "button", href: addressOf(place.index.language) }, t("toToday"));
  showNotice(t("lost.network"), today || false, button(t("retry"), refresh, { class: "primary" }));
}

/**
 * @param {Place} place
 * @param {string} key
 * @param {string} name What the address named.
 */
function showLost({ index, dates, today }, key, name) {
  const link = (/** @type {string} */ label, /** @type {string[]} */ ...parts) =>
    make("a", { class: "button", href: addressOf(index.language, ...parts) }, t(label));
  const hasToday = dates.includes(defaultDate(index, today, isPreview));
  const latest = dates.at(-1);
  const ways = [
    hasToday ? link("toToday") : latest !== undefined && link("toLatest", latest),
    index.practice && link("practice", PRACTICE),
  ];
  ways.find((way) => way instanceof Element)?.classList.add("primary");
  const coming = index.days.find(({ date }) => date > today)?.date;
  const next = !hasToday && coming ? ` ${t("lost.coming", { date: dateText(coming) })}` : "";
  showNotice(t(key, { name: isDate(name) ? dateText(name) : name }) + next, ...ways);
}

/**
 * What tells one issue of a pack from another.
 * @param {Place} place
 */
function issueOf({ index, date }) {
  return `${index.language} ${listedPacks(index).find(({ file }) => file === `${date}.json`)?.sha256}`;
}

/**
 * The place with its puzzles, which are loaded only if they are not the open ones.
 * @param {Place} empty
 * @returns {Promise<Place>}
 */
async function withGames(empty) {
  const { index, date } = empty;
  if (place?.games.length && issueOf(place) === issueOf(empty)) {
    return { ...empty, games: place.games, number: place.number, title: place.title };
  }
  const [folder, load] = [`packs/${index.language}`, packs.loader(index)];
  const pack = await (date === PRACTICE ? loadPractice(folder, load) : loadDay(folder, date, load));
  const { number = 0, title } = /** @type {Partial<Day>} */ (pack);
  const games = gamesOf(pack, index);
  games.forEach(restore);
  return { ...empty, games, number, title };
}

async function route() {
  const turn = ++latestRoute;
  const { hash } = location;
  const { edition, date: asked, slot } = parseAddress(hash);
  const named = indexes.find(({ language }) => language === edition);
  const index = named ?? usualEdition(indexes, recall("edition"), navigator.languages);
  const today = localDate();
  const date = asked || defaultDate(index, today, isPreview);
  const isStranger = Boolean(edition) && !named;
  const fault = isStranger ? "lost.edition" : dateFault(index, date, today, isPreview);
  /** @type {Place} */
  const empty = {
    index,
    date: isStranger ? "" : date,
    today,
    dates: openDates(index, today, isPreview),
    games: [],
    number: 0,
  };
  const loaded = fault ? empty : await withGames(empty).catch((error) => new Error("No pack", { cause: error }));
  if (turn !== latestRoute || hash !== location.hash) return; // A later call has the newer address.

  if (index !== place?.index) prepareOffline(packs, indexes, index, today);
  place = loaded instanceof Error ? empty : loaded;
  followed = date === today || date === followed ? date : null;
  speak(localeOf(index));
  drawHeader(place, indexes, isPreview);
  const { games } = place;
  const game = slot ? games.find((each) => each.slot === slot) : (games.find(({ won }) => !won) ?? games[0]);
  if (!game) {
    drawProgress(place);
    if (loaded instanceof Error) showFailure(loaded);
    else if (fault) showLost(place, fault, isStranger ? edition : date);
    else showLost(place, slot ? "lost.slot" : "lost.day", slot || date);
    return;
  }
  remember("edition", index.language);
  history.replaceState({ today: followed }, "", addressOf(index.language, date, game.slot));
  showGame(place, game, command);
}

/** Whether midnight has passed since the page was drawn. It waits for a pause in play. */
function isNewDay() {
  return (followed ?? place?.today ?? localDate()) !== localDate() && Date.now() - lastInput >= IDLE_MS;
}

/** Reads the indexes again, and draws anew only if something has changed. */
async function refresh() {
  try {
    // One edition that cannot be read must not shut the others.
    const answers = await Promise.allSettled((await packs.editions()).map((code) => packs.index(code)));
    const fresh = answers.flatMap((answer) => (answer.status === "fulfilled" ? [answer.value] : []));
    if (!fresh.length) throw new Error("No edition can be read", { cause: answers });
    const isSame = JSON.stringify(fresh) === JSON.stringify(indexes);
    if (!isSame) indexes = fresh;
    if (place && isSame) prepareOffline(packs, indexes, place.index, localDate());
    if (isSame && openGame() && !isNewDay()) return;
  } catch (error) {
    if (!indexes.length) return showFailure(error);
  }
  if (followed && isNewDay()) history.replaceState(null, "", addressOf(parseAddress(location.hash).edition));
  await route();
}

byId("show-rules").onclick = () => showRules(openGame()?.kind ?? "ladder");
byId("show-credits").onclick = () => place && showCredits(place.index);
byId("show-archive").onclick = () => place && showArchive(place);

addEventListener("hashchange", closeDialog); // After Back, a question would be about another puzzle.
addEventListener("hashchange", () => (indexes.length ? route() : refresh()));
addEventListener("online", refresh);
document.addEventListener("visibilitychange", () => document.hidden || refresh());
addEventListener("storage", ({ key }) => {
  const changed = place?.games.find(({ puzzle }) => key?.endsWith(`play:${puzzle.id}`));
  if (!changed) return;
  restore(changed);
  route();
});
for (const type of ["keydown", "pointerdown"]) {
  addEventListener(type, () => {
    lastInput = Date.now();
  });
}
setInterval(() => isNewDay() && refresh(), CLOCK_CHECK_MS);

speak(navigator.language);
await refresh();
