// Tracing a grid with a finger or a mouse.

import { sameCell } from "../client/index.js";

/** @import { Cell } from "../client/index.js" */
/** @typedef {[number, number]} Point Down and across, counted in cells. */

const SAMPLES_A_CELL = 8;
// How far from a cell's centre, down plus across, a drag still touches it. Corners are at 1.
const REACH = 0.72;

/** @type {(point: Point) => Cell} */
const cellAt = ([down, across]) => [Math.floor(down), Math.floor(across)];

/**
 * The cells on a straight line, since a fast drag reports few points. A grazed corner does not count.
 * @param {Point} from
 * @param {Point} to
 */
function cellsBetween(from, to) {
  const samples = Math.ceil(Math.hypot(to[0] - from[0], to[1] - from[1]) * SAMPLES_A_CELL);
  return Array.from({ length: samples }, (_, i) => {
    const along = (/** @type {number} */ axis) => from[axis] + ((to[axis] - from[axis]) * (i + 1)) / samples;
    return /** @type {Point} */ ([along(0), along(1)]);
  })
    .filter(([down, across]) => Math.abs((down % 1) - 0.5) + Math.abs((across % 1) - 0.5) < REACH)
    .map(cellAt);
}

/**
 * @param {HTMLElement} grid
 * @param {import("../client/index.js").GridGame} game
 * @param {import("./table.js").Act} act
 */
export function followPointer(grid, game, act) {
  /** @type {{ point: Point, cell: Cell, takesBack: boolean } | null} */
  let drag = null;

  /** @type {(event: PointerEvent) => Point} */
  const pointOf = ({ clientX, clientY }) => {
    const { top, left, width } = grid.getBoundingClientRect();
    const pitch = width / game.letters[0].length;
    return [(clientY - top) / pitch, (clientX - left) / pitch];
  };

  grid.onpointerdown = (event) => {
    const point = pointOf(event);
    const cell = cellAt(point);
    if (event.button || !event.isPrimary || game.won || !game.letterAt(cell)) return;
    // Pressing the path's end resumes the drag. Only lifting again on the spot takes the letter back.
    const takesBack = sameCell(cell, game.moves.at(-1)) && !sameCell(cell, game.pointedAt);
    act(() => game.pick(cell));
    drag = sameCell(cell, game.moves.at(-1)) ? { point, cell, takesBack } : null;
    grid.setPointerCapture(event.pointerId);
  };

  grid.onpointermove = (event) => {
    if (!drag || !event.isPrimary) return;
    for (const point of [...(event.getCoalescedEvents?.() ?? []), event].map(pointOf)) {
      for (const cell of cellsBetween(drag.point, point)) {
        if (sameCell(cell, drag.cell) || !game.letterAt(cell)) continue;
        drag = { point, cell, takesBack: false };
        act(() => game.reach(cell));
      }
      drag.point = point;
    }
  };

  // A win moves the buttons up, where the click that follows a touch could land on one.
  grid.addEventListener("touchend", (event) => event.cancelable && event.preventDefault());

  grid.onpointerup = grid.onpointercancel = (event) => {
    if (!event.isPrimary) return;
    if (drag?.takesBack && event.type === "pointerup") act(() => game.undo());
    drag = null;
  };
}
