// Opens what the address names, and keeps up with the clock, the network and other tabs.

import { addressOf, parseAddress } from "./address.js";
import { localeOf, PRACTICE } from "./client/index.js";
import { everyTick, isIdle, today, watchClock } from "./clock.js";
import { byId } from "./dom.js";
import { isFramed } from "./frame.js";
import { fetchJson } from "./network.js";
import { prepareOffline } from "./offline.js";
import { keptPacksIfAllowed, listing, Packs } from "./packs.js";
import { completeOlderSaves, emptyPlace, holds, readIndexes, withGames } from "./places.js";
import { leftOverMidnight, usualGame } from "./state/bookmarks.js";
import { takeOverOlderSaves } from "./state/older-saves.js";
import { sendPlays } from "./state/record.js";
import { dateFault, defaultDate, usualEdition } from "./state/route.js";
import { isOutdated, isSaveOf, restore } from "./state/saves.js";
import { recall, remember, watchOtherTabs } from "./storage.js";
import { interfaceOf, useStrings } from "./text.js";
import { showArchive } from "./views/archive.js";
import { dropBanner, offer, showBanner } from "./views/banners.js";
import { showCredits } from "./views/credits.js";
import { isDialogOpen } from "./views/dialog.js";
import { drawHeader, drawProgress, translatePage } from "./views/header.js";
import { showFailure, showLost } from "./views/lost.js";
import { showRules } from "./views/rules.js";
import { showStatistics } from "./views/statistics.js";
import { isLoading, openGame, redraw, showGame, showLoading } from "./views/table.js";

/** @import { Edition, Place } from "./places.js" */

/** @type {import("./views/table.js").Settings & { locales: string[] }} */
const settings = await fetchJson("settings.json");
const { locales } = settings;
const strings = await Promise.all(locales.map((locale) => fetchJson(`strings/${locale}.json`)));
const isPreview = Boolean(settings.command);
// A reader who only scrolls past a frame should not have weeks of packs fetched for them.
const packs = isPreview || isFramed ? new Packs() : await keptPacksIfAllowed();
/** @type {Edition[]} */
let indexes = [];
/** @type {Place | null} */
let place = null;
let latestRoute = 0;
/** @type {string} The day on which the clock was last looked at. */
let lastSeen = today();

/** @param {string} locale */
function speak(locale) {
  const nearest = interfaceOf(locale, locales);
  useStrings(strings[locales.indexOf(nearest)]);
  translatePage(nearest);
}

/** @param {Place} at */
function drawFrame(at) {
  place = at;
  speak(localeOf(at.index));
  drawHeader(at, indexes, isPreview);
  drawProgress(at, openGame());
}

/** Opens what the address names. Only the player's own choice, or an idle page, comes here. */
async function route() {
  const turn = ++latestRoute;
  const { edition, date: asked, slot } = parseAddress(location.hash);
  const named = indexes.find(({ language }) => language === edition);
  /** @type {Edition} */
  const index = named ?? usualEdition(indexes, recall("edition"), navigator.languages);
  const isStranger = Boolean(edition) && !named;
  const date = isStranger ? "" : asked || defaultDate(index, today(), isPreview);
  const fault = isStranger ? "lost.edition" : dateFault(index, date, today(), isPreview);
  const empty = emptyPlace(index, date, isPreview);
  const isNewEdition = index.language !== place?.index.language;
  /** @type {Place | void} */
  let loaded = empty;
  if (place && holds(place, index, date)) loaded = { ...place, ...empty, games: place.games };
  else if (!fault) {
    showLoading();
    loaded = await withGames(packs, empty).catch(console.warn);
  }
  if (turn !== latestRoute) return; // A later call has the newer address.

  dropBanner("newDay", "reissued", "yesterday");
  const at = loaded ?? empty;
  const wanted = at.games.find(({ seat }) => seat.slot === slot || (date === PRACTICE && `${seat.number}` === slot));
  // Days differ in their slots, so an address for today opens another where its own is missing.
  const game = wanted ?? (slot && asked ? undefined : usualGame(at.games));
  drawFrame(at);
  if (game) {
    remember("edition", index.language);
    showGame(() => place ?? at, game, packs, settings);
  } else if (!loaded || (index.isUnread && !isStranger)) showFailure(at, retry);
  else if (fault) showLost(at, fault, isStranger ? edition : date, isPreview);
  else showLost(at, slot ? "lost.slot" : "lost.day", slot || date, isPreview);
  if (isNewEdition && date === today()) offerYesterdays(index.language);
  if (isNewEdition) stock();
}

/**
 * A reload after midnight opens the new day, so a puzzle that was under way needs a way back.
 * @param {string} edition
 */
function offerYesterdays(edition) {
  const left = leftOverMidnight(edition, today());
  if (!left) return;
  const open = () => location.assign(addressOf(edition, left.date, left.slot));
  showBanner("yesterday", { "banner.yesterday.open": open, close() {} });
}

/** Whether a change of puzzle would interrupt the player. */
const isBusy = () => Boolean(openGame()?.isUnderWay) || isDialogOpen();

/** Takes up a reissue of the open day. If it replaces a puzzle under way, the player chooses when. */
async function followReissue() {
  const [from, turn, game] = [place, latestRoute, openGame()];
  if (!from || !game || isLoading()) return;
  const index = indexes.find(({ language }) => language === from.index.language) ?? from.index;
  const kept = { ...from, ...emptyPlace(index, from.date, isPreview), openedOn: from.openedOn, games: from.games };
  const isCurrent = holds(from, index, from.date) || !listing(index, from.date);
  const loaded = isCurrent ? kept : await withGames(packs, kept, from.games).catch(() => kept);
  if (turn !== latestRoute) return;
  if (loaded.games.includes(game)) {
    drawFrame(loaded);
    if (loaded.issue !== from.issue) redraw();
  } else if (isBusy()) offer("reissued", route);
  else await route();
}

async function stock() {
  if (!place) return;
  await prepareOffline(
    packs,
    indexes.filter(({ isUnread }) => !isUnread),
    place.index,
  );
  if (!isStale()) return;
  await followReissue();
  if (!isStale()) await stock(); // The file that was missed has come after all.
}

/** Whether the open day is an older issue than its index lists. */
const isStale = () => Boolean(place && openGame() && !holds(place, place.index, place.date));

/** Reads the indexes again, and brings the page up to date with them. */
async function refresh() {
  indexes = await readIndexes(packs, indexes).catch(() => indexes);
  if (!indexes.length) return showFailure(null, retry);
  const wasOpen = Boolean(place);
  await (openGame() ? followReissue() : route());
  sendPlays(settings.resultsUrl);
  if (wasOpen) stock();
}

function retry() {
  showLoading();
  return refresh();
}

/** Opens the new day. The index in hand usually lists it, so the network need not be waited for. */
async function moveOn() {
  const isListed = place && listing(place.index, today());
  showLoading({ keepsKeys: true });
  if (!isListed) indexes = await readIndexes(packs, indexes).catch(() => indexes);
  await route();
  if (isListed) await refresh();
}

/** After midnight an idle page moves on. A player in the middle of a puzzle is told, and chooses when. */
function followClock() {
  if (!place || document.hidden || isLoading() || place.openedOn === today()) return;
  const meansToday = !parseAddress(location.hash).date;
  if (isIdle() && !isBusy()) {
    if (meansToday) moveOn();
    else drawFrame({ ...place, ...emptyPlace(place.index, place.date, isPreview), games: place.games });
  } else if (lastSeen !== today()) {
    drawFrame({ ...place, dates: emptyPlace(place.index, place.date, isPreview).dates });
    redraw();
    if (meansToday) offer("newDay", moveOn);
  }
  lastSeen = today();
}

/** @param {(game: import("./client/index.js").Game) => boolean} isChanged */
function reread(isChanged) {
  const changed = place?.games.filter(isChanged) ?? [];
  changed.forEach(restore);
  if (place) drawProgress(place, openGame());
  if (changed.some((game) => game === openGame())) redraw();
}

const completeSaves = () => completeOlderSaves(packs, indexes);

byId("show-rules").onclick = byId("footer-rules").onclick = () => showRules(openGame());
byId("show-credits").onclick = byId("footer-credits").onclick = () => place && showCredits(place.index);
byId("show-archive").onclick = () => place && showArchive(place);
byId("show-statistics").onclick = () =>
  place && showStatistics(place, completeSaves, settings, () => reread(() => true));

addEventListener("hashchange", () => (indexes.length ? route() : retry()));
// A link to the address that is already open fires no event, though it may now mean a new day.
addEventListener("click", ({ target }) => {
  const link = /** @type {Element} */ (target).closest?.("a[href^='#']");
  if (link?.getAttribute("href") === (location.hash || "#") && indexes.length) route();
});
watchClock(followClock);
addEventListener("online", refresh);
document.addEventListener("visibilitychange", () => document.hidden || refresh());
everyTick(() => (isStale() || !openGame()) && !isLoading() && !document.hidden && refresh());
watchOtherTabs((name) => reread((game) => isSaveOf(name, game)));
// A tab that the browser has frozen hears nothing of the others.
document.addEventListener("visibilitychange", () => document.hidden || reread(isOutdated));

takeOverOlderSaves();
speak(navigator.language);
await retry();
