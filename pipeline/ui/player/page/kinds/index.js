// The table of kinds. A new kind is one module in this folder, and one line here.

import { grid } from "./grid.js";
import { ladder } from "./ladder.js";

/** @import { Index, Practice } from "../puzzles.js" */
/** @import { Play, Seat } from "../state/play.js" */
/** @import { Message } from "../text.js" */
/** @import { Act, View } from "../views/table.js" */
/**
 * @typedef {object} Actions What each kind's game adds to `Play`.
 * @property {() => Message | undefined} undo
 * @property {() => Message | undefined} clear
 * @property {() => Message | undefined} hint
 * @property {Message} [standingHint] What to say while there is no other message.
 * @property {number[]} clueLengths The lengths of the words whose clues it needs.
 */
/** @typedef {Play<any, import("../puzzles.js").Puzzle> & Actions} Game */
/**
 * @typedef {object} Kind
 * @property {(pack: Practice) => any[]} puzzlesIn
 * @property {(puzzle: any) => string} levelOf The part of its slot's name after the kind.
 * @property {(seat: Seat, puzzle: any, pack: Practice, index: Index) => Game} play
 * @property {(game: any, act: Act) => View} view
 * @property {() => Node[]} example The picture in its rules.
 */

/** @type {Record<string, Kind>} By the name that begins their slots and the keys of their strings. */
export const KINDS = { ladder, grid };
