import { GridGame, isGoal, sameCell } from "../client/index.js";
import { classes, fill, make } from "../dom.js";
import { t } from "../text.js";
import { followPointer } from "./tracing.js";

/** @import { Cell, Grid, Seat } from "../client/index.js" */
/** @import { Act, View } from "./table.js" */

const ROOMY_PITCH = 56;
/** @type {Record<string, Cell>} */
const ARROWS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };
/** @type {Record<string, string>} */
const LINKS = { "-1,0": "from-below", "1,0": "from-above", "0,-1": "from-right", "0,1": "from-left" };

/**
 * What gives each cell its classes. Words take turns in colour, with a broken link between them.
 * @param {GridGame} game
 */
function marksOf(game) {
  const { moves, won, pointedAt } = game;
  const { words, leadsOn } = game.spelling;
  const wordAt = words.flatMap((word, turn) => [...word].map(() => turn));
  return (/** @type {Cell} */ cell) => {
    const place = game.placeOf(cell);
    const before = moves[place - 1];
    const isOpen = place >= wordAt.length;
    return classes({
      tile: true,
      path: place >= 0,
      second: wordAt[place] % 2,
      open: isOpen,
      dead: isOpen && !leadsOn,
      break: before && wordAt[place] !== wordAt[place - 1],
      head: place >= 0 && place === moves.length - 1,
      far: !won && place < 0 && moves.length && isGoal(game.puzzle, moves[0], cell),
      pointed: sameCell(cell, pointedAt),
      [before ? LINKS[`${cell[0] - before[0]},${cell[1] - before[1]}`] : "first"]: place >= 0,
    });
  };
}

/**
 * @param {GridGame} game
 * @param {"button" | "span"} tag
 */
function lattice(game, tag) {
  const cells = game.letters.flatMap((letters, row) => letters.map((_, column) => /** @type {Cell} */ ([row, column])));
  const tiles = cells.map((cell) => make(tag, {}, game.upper(game.letterAt(cell))));
  const grid = make("div", { class: "grid" }, ...tiles);
  grid.style.setProperty("--rows", String(game.letters.length));
  grid.style.setProperty("--columns", String(game.letters[0].length));
  return { cells, tiles, grid };
}

/** @param {GridGame} game */
function spelt(game) {
  const { words, rest, leadsOn } = game.spelling;
  const chips = words.map((word, turn) => make("b", { class: classes({ second: turn % 2 }) }, game.upper(word)));
  if (rest) chips.push(make("b", { class: classes({ open: true, dead: !leadsOn }) }, game.upper(rest)));
  return chips.flatMap((chip, turn) => (turn ? [" + ", chip] : [chip]));
}

/**
 * A grid with its way at par, which cannot be played.
 * @param {Seat} seat
 * @param {Grid} puzzle
 */
export function answerPicture(seat, puzzle) {
  const game = new GridGame(seat, puzzle);
  game.reveal();
  const { cells, tiles, grid } = lattice(game, "span");
  for (const [i, marks] of cells.map(marksOf(game)).entries()) tiles[i].className = marks;
  return [grid, make("p", { class: "spelt" }, ...spelt(game))];
}

/**
 * @param {GridGame} game
 * @param {Act} act
 * @returns {View}
 */
export function gridView(game, act) {
  const { cells, tiles, grid } = lattice(game, "button");
  const line = make("p", { class: "spelt", lang: game.seat.locale });
  const focusCursor = () => tiles[cells.findIndex((cell) => sameCell(cell, game.cursor))].focus();
  let hasPointer = false;
  for (const [i, cell] of cells.entries()) {
    tiles[i].dataset.cell = String(cell);
    // A screen reader clicks without a pointer.
    tiles[i].onclick = (event) => (event.detail && hasPointer) || act(() => game.pick(cell));
  }
  grid.addEventListener("pointerdown", () => {
    hasPointer = true;
  });
  followPointer(grid, game, act);

  const ownHeading = make("h3", {}, t("result.yours"));
  const parWay = make("div", { class: "par-way" });
  const element = make("div", { class: "maze" }, make("div", {}, ownHeading, grid, line), parWay);

  return {
    element,
    keys: [],
    height: (game.letters.length + 1) * ROOMY_PITCH,
    notes: () => [],
    draw() {
      for (const [i, marks] of cells.map(marksOf(game)).entries()) {
        const [cell, tile] = [cells[i], tiles[i]];
        const step = game.placeOf(cell) + 1;
        const values = { letter: tile.textContent, row: cell[0] + 1, column: cell[1] + 1, step };
        tile.className = marks;
        tile.tabIndex = sameCell(cell, game.cursor) ? 0 : -1;
        tile.setAttribute("aria-label", t(step ? "grid.pathCell" : "grid.cell", values));
      }
      fill(line, ...spelt(game));
      const isCompared = game.won && !game.isOnAnswer;
      element.classList.toggle("compared", isCompared);
      ownHeading.hidden = parWay.hidden = !isCompared;
      if (!isCompared) return fill(parWay);
      const [picture, words] = answerPicture(game.seat, game.puzzle);
      picture.setAttribute("aria-hidden", "true");
      fill(parWay, make("h3", {}, t("result.parLabel")), picture, words);
    },
    press({ key, target }, isOnControl) {
      const isOnGrid = grid.contains(/** @type {Node} */ (target));
      const focused = cells[tiles.indexOf(/** @type {HTMLButtonElement} */ (target))];
      if (key in ARROWS) act(() => game.step(ARROWS[key]));
      else if (key === "Backspace") act(() => game.undo());
      else if (key === "Escape") act(() => game.clear());
      else if (["Enter", " "].includes(key) && (isOnGrid || !isOnControl))
        act(() => game.enter(focused ?? game.cursor));
      else return false;
      if (!game.won) focusCursor();
      return true;
    },
  };
}
