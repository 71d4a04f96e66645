// From a pack to its games.

import { KINDS } from "./kinds/index.js";
import { restore } from "./state/saves.js";
import { t } from "./text.js";

/** @import { Game } from "./kinds/index.js" */
/** @import { Index, Practice } from "./puzzles.js" */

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

/** @param {string} level Such as "5x5". */
export const labelOf = (level) => level.replace("x", "×");

/** @param {Game} game */
export const nameOf = ({ seat }) => t(`${seat.kind}.name`, { label: seat.label });

/**
 * A game for each puzzle, as the player left it, under the name that the commands give its slot.
 * @param {Practice} pack A day, or the practice set.
 * @param {Index} index
 * @param {string} date
 * @returns {Game[]}
 */
export function gamesOf(pack, index, date) {
  const turns = new Map();
  const shared = { edition: index.language, date, locale: localeOf(index) };
  const games = Object.entries(KINDS).flatMap(([kind, { puzzlesIn, levelOf, play }]) =>
    puzzlesIn(pack).map((puzzle) => {
      const [level, label] = [`${kind}-${levelOf(puzzle)}`, labelOf(levelOf(puzzle))];
      const turn = (turns.get(level) ?? 0) + 1;
      turns.set(level, turn);
      const names = turn > 1 ? { slot: `${level}-${turn}`, label: `${label} (${turn})` } : { slot: level, label };
      return play({ ...shared, kind, level, ...names }, puzzle, pack, index);
    }),
  );
  games.forEach(restore);
  return games;
}
