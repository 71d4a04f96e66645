// A place is a day or the practice set of one edition, with its games.

import { gamesOf } from "./client/index.js";
import { today } from "./clock.js";
import { listing } from "./packs.js";
import { openDates } from "./state/route.js";
import { restore, savesIn } from "./state/saves.js";

/** @import { Game } from "./client/index.js" */
/** @import { Packs } from "./packs.js" */
/** @typedef {import("./client/index.js").Index & { isUnread?: boolean }} Edition */
/**
 * @typedef {object} Place
 * @property {Edition} index
 * @property {string} date A date, or PRACTICE.
 * @property {string} openedOn The day on which it was opened. A play begun in it belongs to that day.
 * @property {string[]} dates Those that may be opened.
 * @property {Game[]} games
 * @property {string} [issue] The hash of the pack that the games came from.
 * @property {number} [number]
 * @property {string} [title]
 */

/**
 * Every edition's index. One that cannot be read keeps its known index, or is marked as unread.
 * @param {Packs} packs
 * @param {Edition[]} known
 * @returns {Promise<Edition[]>}
 */
export async function readIndexes(packs, known) {
  /** @type {(code: string) => Edition} */
  const standIn = (code) =>
    known.find(({ language }) => language === code) ?? {
      ...{ format: 1, language: code, name: code, alphabet: "", credits: [], days: [] },
      isUnread: true,
    };
  const codes = await packs.editions();
  return Promise.all(codes.map((code) => packs.index(code).catch(() => standIn(code))));
}

/**
 * @param {Edition} index
 * @param {string} date
 * @param {boolean} isPreview
 * @returns {Place}
 */
export function emptyPlace(index, date, isPreview) {
  return { index, date, openedOn: today(), dates: openDates(index, today(), isPreview), games: [] };
}

/**
 * Whether the place has the games of the issue that the index lists for this date.
 * @param {Place | null} place
 * @param {Edition} index
 * @param {string} date
 */
export function holds(place, index, date) {
  const isThere = place?.index.language === index.language && place.date === date;
  return isThere && place.issue !== undefined && place.issue === listing(index, date)?.sha256;
}

/**
 * The place with its games. One of the known games stays where its puzzle has not changed.
 * @param {Packs} packs
 * @param {Place} empty
 * @param {Game[]} known
 * @returns {Promise<Place>}
 */
export async function withGames(packs, empty, known = []) {
  const { pack, issue } = await packs.pack(empty.index, empty.date);
  const byPuzzle = new Map(known.map((game) => [JSON.stringify(game.puzzle), game]));
  const games = gamesOf(pack, empty.index).map((game) => {
    const kept = byPuzzle.get(JSON.stringify(game.puzzle));
    if (!kept) restore(game);
    return kept ? Object.assign(kept, { seat: game.seat }) : game; // Its neighbours may have changed its name.
  });
  return { ...empty, games, issue, number: pack.number, title: pack.title };
}

/**
 * Saves of format 1 lack their puzzles' pars and levels, and some their editions. Opening their days fills those in.
 * @param {Packs} packs
 * @param {Edition[]} indexes
 */
export async function completeOlderSaves(packs, indexes) {
  for (const index of indexes) {
    const lacking = savesIn(index.language).filter(({ par }) => par === undefined);
    const dates = new Set(lacking.flatMap(({ date }) => (date && listing(index, date) ? date : [])));
    for (const date of dates) await withGames(packs, emptyPlace(index, date, false)).catch(console.warn);
  }
}
