import { Play, refusal } from "./play.js";
import { checkGridPath, gridHint } from "./puzzles.js";

/** @import { Cell, Grid, Message } from "./index.js" */

const SHORTEST_WORD = 3;

/**
 * @param {Cell | null | undefined} one
 * @param {Cell | null | undefined} other
 */
export const sameCell = (one, other) => String(one) === String(other);

/** @extends {Play<Cell, Grid>} */
export class GridGame extends Play {
  /** @type {Cell} Where the keyboard stands while there is no path. */
  resting = [0, 0];
  /** @type {{ path: string, keep: number } | null} Where the player stood at the latest hint of a cell. */
  asked = null;

  /**
   * @param {import("./index.js").Seat} seat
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

  get answerWords() {
    return this.puzzle.solution.words;
  }

  get clue() {
    const clues = this.answerWords.map((word) => this.clueOf(word));
    return clues.every(Boolean) ? clues.join(" + ") : "";
  }

  get cursor() {
    return this.moves.at(-1) ?? this.resting;
  }

  get pointedAt() {
    const { keep, next } = gridHint(this.puzzle, this.moves);
    return !this.won && (this.hinted.has(String(keep)) || this.asked?.keep === keep) ? next : null;
  }

  /** Of several readings it gives the one in fewest pieces, so a long word is not shown broken. */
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
    return this.moves.findIndex((other) => sameCell(other, cell));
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
    if (this.won) return;
    const { words, rest, leadsOn } = this.spelling;
    const { crossed } = checkGridPath(this.puzzle, this.moves);
    const values = { word: this.upper(rest || (words.at(-1) ?? "")) };
    const length = [...rest].length;
    if (!rest && words.join("") === this.answerWords.join("")) {
      return { key: "grid.wrongCell", values: { word: this.upper(words.join(" + ")) } };
    }
    if (!rest) return words.length ? { key: "grid.word", values } : undefined;
    if (leadsOn && length < SHORTEST_WORD) return { key: "grid.short", values };
    if (leadsOn) return { key: crossed ? "grid.unfinished" : "grid.goOn", values };
    if (length >= SHORTEST_WORD) return { ...refusal("grid.deadEnd", values), unknownWord: rest };
    return refusal(length === SHORTEST_WORD - 1 ? "grid.shortDeadEnd" : "grid.deadEnd", values);
  }

  /** @param {Cell} cell */
  reach(cell) {
    if (this.won || sameCell(cell, this.moves.at(-1))) return this.verdict();
    if (sameCell(cell, this.moves.at(-2))) return this.undo();
    const { reason } = checkGridPath(this.puzzle, [...this.moves, cell]);
    if (reason) return refusal(`grid.${reason}`);
    this.advanceTo([...this.moves, cell]);
    return this.verdict();
  }

  /**
   * @param {Cell} cell
   * @returns {Message | undefined}
   */
  pick(cell) {
    if (this.won) return;
    const place = this.placeOf(cell);
    this.resting = cell;
    // Wherever the lit cell lies: added to a wrong path beside it, it would stay lit for ever.
    if (sameCell(cell, this.pointedAt)) return this.followHint();
    // After one letter, a tap on another part of the edge is a new start, and no mistake.
    if (this.moves.length === 1 && !this.allows(cell) && checkGridPath(this.puzzle, [cell]).ok) this.moves = [];
    if (place < 0 || place >= this.moves.length - 1) return this.reach(cell);
    this.advanceTo(this.moves.slice(0, place + 1));
    return { key: "grid.cutBack", values: { letter: this.upper(this.letterAt(cell)) } };
  }

  /** @param {Cell} cell */
  enter(cell) {
    const isOffered = this.pointedAt && !this.isBlank && this.asked?.path === String(this.moves);
    return isOffered ? this.followHint() : this.pick(cell);
  }

  /** Goes back to where the path leaves the solution, and takes the solution's next cell. */
  followHint() {
    this.advanceTo(this.answer.slice(0, gridHint(this.puzzle, this.moves).keep + 1));
    return this.verdict();
  }

  /** @param {Cell} step */
  step([down, right]) {
    /** @type {Cell} */
    const cell = [this.cursor[0] + down, this.cursor[1] + right];
    if (!this.isBlank) return this.reach(cell);
    if (this.letterAt(cell)) this.resting = cell;
  }

  undo() {
    if (this.won) return;
    this.resting = this.cursor;
    this.undoMove();
    return this.verdict();
  }

  /** @returns {Message | undefined} */
  clear() {
    if (this.won) return;
    this.resting = this.moves[0] ?? this.resting;
    this.clearMoves();
    return { key: "grid.cleared" };
  }

  get shownHints() {
    /** @type {Message[]} */
    const shown = [];
    const values = { clue: this.clue, count: this.puzzle.par, word: this.upper(this.answerWords.join(" + ")) };
    if (this.clue && (this.won || this.hinted.has("clue"))) shown.push({ key: "grid.clue", values });
    if (!this.won && this.hinted.has("word")) shown.push({ key: "grid.planted", values });
    return shown;
  }

  /**
   * The planted word's clue, then the next cell, then the word. The path stays as it is.
   * @returns {Message | undefined}
   */
  hint() {
    const { keep, next } = gridHint(this.puzzle, this.moves);
    if (this.won || !next) return;
    // Whoever has paid for the word has paid for each of its letters.
    if (!this.hinted.has("word")) {
      if (this.clue && !this.hinted.has("clue")) return void this.charge("clue");
      this.charge(this.clue && this.hinted.has(String(keep)) ? "word" : String(keep));
    }
    this.asked = { path: String(this.moves), keep };
    this.resting = next;
    const values = { letter: this.upper(this.letterAt(next)), row: next[0] + 1, column: next[1] + 1 };
    return { key: keep < this.moves.length ? "grid.hintBack" : "grid.hint", values };
  }

  /** @returns {undefined} */
  playAgain() {
    this.asked = null;
    super.playAgain();
  }

  /** @param {import("./index.js").Save | null} save */
  restore(save) {
    this.asked = null;
    super.restore(save);
  }
}
