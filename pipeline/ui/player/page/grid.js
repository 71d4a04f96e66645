import { make } from "./dom.js";
import { checkGridPath, gridHint, isGoal } from "./puzzles.js";

const ARROWS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };
const REFUSALS = {
  "not-an-edge": "Start on an edge.",
  "not-adjacent": "Move up, down, left or right from your last letter.",
};
const LINKS = { "-1,0": "from-below", "1,0": "from-above", "0,-1": "from-right", "0,1": "from-left" };

export class GridGame {
  unit = "letter";
  hints = 0;
  revealed = false;
  keys = [];
  cells = [];
  cursor = [0, 0];
  keyboard = false;

  constructor(grid) {
    this.puzzle = grid;
    this.label = grid.size.replace("x", "×");
    this.name = `Grid ${this.label}`;
    this.goal = `Spell your way from an edge to the opposite side. Par ${grid.par} letters.`;
  }

  get won() {
    return checkGridPath(this.puzzle, this.cells).won;
  }

  get score() {
    return this.cells.length;
  }

  place(cell) {
    return this.cells.findIndex((other) => String(other) === String(cell));
  }

  /** Each action returns what to tell the player, if anything. */
  pick(cell) {
    const place = this.place(cell);
    this.cursor = cell;
    if (place >= 0) {
      this.cells.length = place === this.cells.length - 1 ? place : place + 1;
      return;
    }
    const { ok, reason } = checkGridPath(this.puzzle, [...this.cells, cell]);
    if (!ok) return REFUSALS[reason];
    this.cells.push(cell);
  }

  /** Dragging extends the path or takes back its last step, and ignores any other cell. */
  drag(cell) {
    const place = this.place(cell);
    const legal = place < 0 && checkGridPath(this.puzzle, [...this.cells, cell]).ok;
    if (this.cells.length && (legal || (place >= 0 && place === this.cells.length - 2))) this.pick(cell);
  }

  key(key) {
    this.keyboard = true;
    if (key === "Enter" || key === " ") return this.pick(this.cursor);
    if (key === "Backspace") return this.undo();
    if (!(key in ARROWS)) return;
    const cell = (this.cells.at(-1) ?? this.cursor).map((index, axis) => index + ARROWS[key][axis]);
    if (!this.puzzle.rows[cell[0]]?.[cell[1]]) return;
    if (this.cells.length) this.drag(cell);
    else this.cursor = cell;
  }

  undo() {
    this.cells.pop();
    this.cursor = this.cells.at(-1) ?? this.cursor;
  }

  hint() {
    const { keep, next } = gridHint(this.puzzle, this.cells);
    const strayed = keep < this.cells.length;
    this.hints++;
    this.cells = [...this.cells.slice(0, keep), next];
    this.cursor = next;
    return strayed ? "That way does not make par. Try from here." : "Here is one more letter.";
  }

  reveal() {
    Object.assign(this, { cells: [...this.puzzle.solution.cells], revealed: true });
  }

  draw() {
    const { puzzle, cells, won } = this;
    const rows = puzzle.rows.map((letters, row) => {
      const tiles = [...letters].map((letter, column) => {
        const [cell, place] = [[row, column], this.place([row, column])];
        const tile = make("span", { className: "tile" }, letter);
        tile.dataset.cell = cell;
        tile.classList.toggle("path", place >= 0);
        tile.classList.toggle("far", !won && cells.length > 0 && isGoal(puzzle, cells[0], cell));
        tile.classList.toggle("cursor", this.keyboard && !won && String(cell) === String(this.cursor));
        if (place > 0) tile.classList.add(LINKS[cell.map((index, axis) => index - cells[place - 1][axis])]);
        return tile;
      });
      return make("div", { className: "row" }, ...tiles);
    });
    const letters = cells.map(([row, column]) => puzzle.rows[row][column]).join("");
    const { words } = checkGridPath(puzzle, cells);
    const spelt = make("p", { className: `spelt${words ? " whole" : ""}` }, words?.join(" + ") ?? letters);
    const board = make("div", { className: "grid" }, ...rows);
    board.style.setProperty("--columns", puzzle.rows[0].length);
    return make("div", {}, board, spelt);
  }
}
