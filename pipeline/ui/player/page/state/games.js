import { GridGame } from "./grid.js";
import { LadderGame } from "./ladder.js";

/** @import { Index, Practice } from "../puzzles.js" */
/** @typedef {LadderGame | GridGame} Game */

/**
 * The language of an edition's words. An edition's code need not be a language tag.
 * @param {Index} index
 */
export function localeOf(index) {
  const code = index.locale || index.language;
  try {
    return Intl.getCanonicalLocales(code)[0];
  } catch {
    return code.match(/^[a-z]{2,3}(?![a-z])/)?.[0] ?? "und";
  }
}

/**
 * A game for each puzzle, under the name that the commands give its slot.
 * @param {Practice} pack A day, or the practice set.
 * @param {Index} index
 * @returns {Game[]}
 */
export function gamesOf(pack, index) {
  const turns = new Map();
  /** @type {(slot: string, label: string) => [string, string, string]} */
  const place = (slot, label) => {
    const turn = (turns.get(slot) ?? 0) + 1;
    turns.set(slot, turn);
    return turn > 1 ? [`${slot}-${turn}`, `${label} (${turn})`, localeOf(index)] : [slot, label, localeOf(index)];
  };
  const ladders = pack.ladders.map((ladder) => {
    const lexicon = pack.lexicons[ladder.lexicon];
    return new LadderGame(place(`ladder-${ladder.level}`, `${ladder.level}`), ladder, lexicon, index.alphabet);
  });
  const grids = pack.grids.map((grid) => new GridGame(place(`grid-${grid.size}`, grid.size.replace("x", "×")), grid));
  return [...ladders, ...grids];
}
