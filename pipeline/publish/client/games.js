// From a pack to its games, each with its place and its name.

import { PRACTICE } from "./dates.js";
import { GridGame } from "./grid.js";
import { LadderGame } from "./ladder.js";
import { fetchJson, loadDay, loadPractice } from "./puzzles.js";

/** @import { Game, Index, Message, Practice, Seat } from "./index.js" */
/**
 * @typedef {object} Kind
 * @property {(pack: Practice) => any[]} puzzlesIn
 * @property {(puzzle: any) => string} levelOf The part of its slot's name after the kind.
 * @property {(puzzle: any) => number} rankOf Higher for a harder level.
 * @property {string[][]} adjectives For each number of levels that a day may have, what to call them.
 * @property {(level: string, turn: number, place: number) => string} labelOf
 * @property {(seat: Seat, puzzle: any, pack: Practice, index: Index) => Game} play
 */

/** @type {Record<string, Kind>} By the name that begins their slots and the keys of their strings. */
const KINDS = {
  ladder: {
    puzzlesIn: (pack) => pack.ladders,
    levelOf: ({ level }) => String(level),
    rankOf: ({ level }) => level,
    adjectives: [
      ["easy", "hard"],
      ["easy", "medium", "hard"],
      ["easy", "medium", "hard", "expert"],
      ["warmUp", "easy", "medium", "hard", "expert"],
    ],
    labelOf: (_level, _turn, place) => String(place),
    play: (seat, ladder, pack, index) => new LadderGame(seat, ladder, pack.lexicons[ladder.lexicon], index.alphabet),
  },
  grid: {
    puzzlesIn: (pack) => pack.grids,
    levelOf: ({ size }) => size,
    rankOf: ({ rows }) => [...rows.join("")].length,
    adjectives: [
      ["small", "large"],
      ["small", "medium", "large"],
    ],
    labelOf: (level, turn) => level.replace("x", "×") + (turn > 1 ? ` (${turn})` : ""),
    play: (seat, grid) => new GridGame(seat, grid),
  },
};

/** @param {Index} index */
export function localeOf(index) {
  const code = index.locale || index.language;
  try {
    return Intl.getCanonicalLocales(code)[0];
  } catch {
    return code.match(/^[a-z]{2,3}(?![a-z])/)?.[0] ?? "und";
  }
}

/**
 * A name by how the puzzle compares with the day's others of its kind, or else by its label.
 * @param {string} kind
 * @param {unknown} puzzle
 * @param {unknown[]} all
 * @param {string} label
 * @returns {Message}
 */
function nameAmong(kind, puzzle, all, label) {
  const { rankOf, adjectives } = KINDS[kind];
  if (all.length === 1) return { key: `${kind}.name.only` };
  const scale = adjectives.find(({ length }) => length === all.length);
  if (!scale || new Set(all.map(rankOf)).size < all.length) return { key: `${kind}.name`, values: { label } };
  return { key: `${kind}.name.${scale[all.filter((other) => rankOf(other) < rankOf(puzzle)).length]}` };
}

/**
 * Each puzzle of a kind, with its `turn` among those of its level and its `place` among them all.
 * @param {Practice} pack
 * @param {string} kind
 */
function listed(pack, kind) {
  const turns = new Map();
  return KINDS[kind].puzzlesIn(pack).map((puzzle, at, all) => {
    const level = KINDS[kind].levelOf(puzzle);
    turns.set(level, (turns.get(level) ?? 0) + 1);
    return { kind, puzzle, all, level, turn: turns.get(level), place: at + 1 };
  });
}

/** @type {typeof import("./index.js").gamesOf} */
export function gamesOf(pack, index) {
  const date = pack.date ?? PRACTICE;
  const entries = Object.keys(KINDS).flatMap((kind) => {
    const its = listed(pack, kind);
    if (pack.date) return its;
    // The book's order: by level or size, then from easy to hard, and equals as they were dealt.
    return its.sort(
      (one, other) =>
        String(one.level).localeCompare(String(other.level), "en", { numeric: true }) ||
        one.puzzle.difficulty - other.puzzle.difficulty,
    );
  });
  const shared = { edition: index.language, date, locale: localeOf(index) };
  return entries.map(({ kind, puzzle, all, level, turn, place }, at) => {
    const number = at + 1;
    const label = pack.date ? KINDS[kind].labelOf(level, turn, place) : String(number);
    const name = pack.date ? nameAmong(kind, puzzle, all, label) : { key: "practice.name", values: { number } };
    const slot = turn > 1 ? `${kind}-${level}-${turn}` : `${kind}-${level}`;
    const seat = { ...shared, kind, level: `${kind}-${level}`, slot, number, label, name };
    return KINDS[kind].play(seat, puzzle, pack, index);
  });
}

/** @type {typeof import("./index.js").loadGames} */
export async function loadGames(folder, date, load = fetchJson) {
  const pack = await (date === PRACTICE ? loadPractice(folder, load) : loadDay(folder, date, load));
  const index = /** @type {Index} */ (await load(`${folder}/index.json`));
  const games = gamesOf(pack, index);
  // Each game asks for the clues of its word length, and many share one.
  const files = new Map();
  const loadOnce = (/** @type {string} */ url) => files.get(url) ?? files.set(url, load(url)).get(url);
  await Promise.all(games.map((game) => game.loadClues(folder, index, loadOnce)));
  return { index, pack, games };
}
