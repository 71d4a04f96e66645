// How each kind is drawn. The client's games.js has how each is played.

import { grid } from "./grid.js";
import { ladder } from "./ladder.js";

/** @import { Act, View } from "../views/table.js" */
/**
 * @typedef {object} Kind
 * @property {(game: any, act: Act) => View} view
 * @property {() => Node[]} example The picture in its rules.
 * @property {Record<string, string>} marks The classes of a tile with each mark that its rules explain.
 */

/** @type {Record<string, Kind>} By the name that begins their slots and the keys of their strings. */
export const KINDS = { ladder, grid };
