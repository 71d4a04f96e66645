import { checkGridPath, gridHint } from "../puzzles.js";
import { Play, refusal } from "./play.js";

/** @import { Cell, Grid } from "../puzzles.js" */
/** @import { Message } from "../text.js" */

const SHORTEST_WORD = 3;

/**
 * @param {Cell | null | undefined} one
 * @param {Cell | null | undefined} other
 */
export const same = (one, other) => String(one) === String(other);

/** @extends {Play<Cell, Grid>} */
export class GridGame extends Play {
  /** @type {Cell} Where the keyboard stands while there is no path. */
  resting = [0, 0];
  /** @type {string | null} The path as it was at the latest hint. */
  hintedPath = null;

  /**
   * @param {import("./play.js").Seat} seat
   * @param {Grid} grid
   */
  constructor(seat, grid) {
    super(seat, grid);
    this.letters = grid.rows.map((row) => [...row]);
  }

  get won() {
    return checkGridPath(this.puzzle, this.moves).won;
  }

  get answer() {
    return this.puzzle.solution.cells;
  }

  get clueLengths() {
    return this.puzzle.solution.words.map((word) => [...word].length);
  }

  /** The planted word's clue, if it has one. */
  get clue() {
    const clues = this.puzzle.solution.words.map((word) => this.clues?.get(word));
    return clues.every(Boolean) ? clues.join(" + ") : "";
  }

  get cursor() {
    return this.moves.at(-1) ?? this.resting;
  }

  /** The cell that a hint given here points at. */
  get pointedAt() {
    const { keep, next } = gridHint(this.puzzle, this.moves);
    return !this.won && this.hinted.has(String(keep)) ? next : null;
  }

  /**
   * The path as finished words and the letters after them. It `leadsOn` if those can begin a word.
   * Of several readings it gives the one in fewest pieces, so a long word is not shown broken.
   */
  get spelling() {
    const letters = this.moves.map((cell) => this.letterAt(cell));
    const readings = [...letters, ""].flatMap((_, cut) => {
      const { words } = checkGridPath(this.puzzle, this.moves.slice(0, cut));
      const rest = letters.slice(cut).join("");
      return words ? { words, rest, leadsOn: this.puzzle.words.some((word) => word.startsWith(rest)) } : [];
    });
    const pieces = (/** @type {(typeof readings)[0]} */ { words, rest }) => words.length + (rest ? 1 : 0);
    const [furthest] = readings.reverse();
    const open = readings.filter(({ leadsOn }) => leadsOn).sort((one, other) => pieces(one) - pieces(other));
    return this.won ? furthest : (open[0] ?? furthest);
  }

  /** @param {Cell} cell */
  letterAt([row, column]) {
    return this.letters[row]?.[column];
  }

  /** @param {Cell} cell */
  placeOf(cell) {
    return this.moves.findIndex((other) => same(other, cell));
  }

  /** @param {unknown} move */
  allows(move) {
    return Array.isArray(move) && checkGridPath(this.puzzle, [...this.moves, /** @type {Cell} */ (move)]).ok;
  }

  /**
   * Why the path has not won.
   * @returns {Message | undefined}
   */
  verdict() {
    const { words, rest, leadsOn } = this.spelling;
    const { crossed } = checkGridPath(this.puzzle, this.moves);
    const values = { word: this.upper(rest || (words.at(-1) ?? "")) };
    const length = [...rest].length;
    if (!rest) return words.length ? { key: "grid.word", values } : undefined;
    if (!leadsOn) return refusal(length === SHORTEST_WORD - 1 ? "grid.shortDeadEnd" : "grid.deadEnd", values);
    if (length < SHORTEST_WORD) return { key: "grid.short", values };
    return { key: crossed ? "grid.unfinished" : "grid.goOn", values };
  }

  /**
   * A drag or an arrow key reaches the cell: it extends the path, or takes back its last step.
   * @param {Cell} cell
   */
  reach(cell) {
    if (same(cell, this.moves.at(-1))) return this.verdict();
    if (same(cell, this.moves.at(-2))) return this.undo();
    const { reason } = checkGridPath(this.puzzle, [...this.moves, cell]);
    if (reason) return refusal(`grid.${reason}`);
    this.moves.push(cell);
    return this.verdict();
  }

  /**
   * A tap: as `reach`, but any earlier cell of the path cuts it back to there.
   * @param {Cell} cell
   * @returns {Message | undefined}
   */
  pick(cell) {
    const place = this.placeOf(cell);
    this.resting = cell;
    if (place < 0 && same(cell, this.pointedAt) && !this.allows(cell)) return this.followHint();
    if (place < 0 || place === this.moves.length - 1) return this.reach(cell);
    this.moves.length = place + 1;
    return { key: "grid.cutBack", values: { letter: this.upper(this.letterAt(cell)) } };
  }

  /**
   * The Enter key: straight after a hint it plays that, and otherwise it is a tap.
   * @param {Cell} cell
   */
  enter(cell) {
    const isOffered = this.pointedAt && this.hintedPath === String(this.moves);
    return isOffered && (!this.isBlank || same(cell, this.pointedAt)) ? this.followHint() : this.pick(cell);
  }

  /** Goes back to where the path leaves the solution, and takes the solution's next cell. */
  followHint() {
    this.moves = this.answer.slice(0, gridHint(this.puzzle, this.moves).keep + 1);
    return this.verdict();
  }

  /** @param {Cell} step Rows down and columns right. */
  step([down, right]) {
    /** @type {Cell} */
    const cell = [this.cursor[0] + down, this.cursor[1] + right];
    if (!this.isBlank) return this.reach(cell);
    if (this.letterAt(cell)) this.resting = cell;
  }

  undo() {
    this.resting = this.moves.pop() ?? this.resting;
    return this.verdict();
  }

  /** @returns {Message} */
  clear() {
    this.resting = this.moves[0] ?? this.resting;
    this.moves = [];
    return { key: "grid.cleared" };
  }

  /**
   * The planted word's clue, then the next letter, then the word. The path stays as it is.
   * @returns {Message | undefined}
   */
  hint() {
    const { keep, next } = gridHint(this.puzzle, this.moves);
    if (!next) return;
    if (this.clue && !this.hinted.has("clue")) {
      this.hinted.add("clue");
      return { key: "grid.clue", values: { clue: this.clue, count: this.puzzle.par } };
    }
    const word = this.upper(this.puzzle.solution.words.join(" + "));
    const values = { word, letter: this.upper(this.letterAt(next)), row: next[0] + 1, column: next[1] + 1 };
    const isRepeat = this.hinted.has(String(keep));
    this.hinted.add(isRepeat && this.clue ? "word" : String(keep));
    this.hintedPath = String(this.moves);
    this.resting = next;
    if (isRepeat && this.clue) return { key: "grid.hintWord", values };
    return { key: keep < this.moves.length ? "grid.hintBack" : "grid.hint", values };
  }
}
