// What play of every kind has in common.

import { clueFor, loadClues, loadMoreClues, localDate } from "./puzzles.js";

/** @import { Grid, Index, Ladder, Load, Message, Result, Save, Seat, Values } from "./index.js" */

/**
 * @param {string} key
 * @param {Values} [values]
 * @returns {Message}
 */
export const refusal = (key, values) => ({ key, values, bad: true });

/**
 * @template Move
 * @template {Ladder | Grid} Its
 */
export class Play {
  /** @type {Move[]} */
  moves = [];
  /** @type {Move[]} What Clear took away, for Undo to bring back. */
  cleared = [];
  /** @type {Set<string>} A name for each hint that was charged for. Saves hold these names. */
  hinted = new Set();
  revealed = false;
  /** @type {{ plain: Map<string, string>, more: Map<string, string[]> } | null} */
  clues = null;
  /** @type {string | undefined} */
  began;
  /** @type {number | undefined} */
  seconds = 0;
  /** @type {Result | undefined} */
  result;
  isReplay = false;

  /**
   * @param {Seat} seat
   * @param {Its} puzzle
   */
  constructor(seat, puzzle) {
    this.seat = seat;
    this.puzzle = puzzle;
  }

  /** @returns {boolean} */
  get won() {
    throw new Error("Each kind says when it is won.");
  }

  /** @returns {Move[]} */
  get answer() {
    throw new Error("Each kind gives the moves of its solution.");
  }

  /** @returns {string[]} */
  get answerWords() {
    throw new Error("Each kind gives the words of its solution.");
  }

  /**
   * @param {unknown} _move
   * @returns {boolean}
   */
  allows(_move) {
    throw new Error("Each kind says which moves it allows.");
  }

  get isBlank() {
    return !this.moves.length;
  }

  get isUnderWay() {
    return !this.won && (!this.isBlank || this.hinted.size > 0);
  }

  get isOnAnswer() {
    return String(this.moves) === String(this.answer);
  }

  get canUndo() {
    return !this.won && (!this.isBlank || this.cleared.length > 0);
  }

  get hasClues() {
    return this.clues !== null;
  }

  get score() {
    return this.moves.length;
  }

  /** @returns {Result} */
  get outcome() {
    return { solved: !this.revealed, score: this.score, hints: this.hinted.size };
  }

  get facts() {
    const { edition, date, level } = this.seat;
    return { edition, date, level, par: this.puzzle.par };
  }

  /** @returns {Save} */
  get progress() {
    const { moves, revealed, began, seconds, result } = this;
    return { moves: [...moves], hinted: [...this.hinted], revealed, began, seconds, result, ...this.facts };
  }

  /**
   * @param {string} folder
   * @param {Index} index
   * @param {Load} [load]
   */
  async loadClues(folder, index, load) {
    const lengths = [...new Set(this.answerWords.map((word) => [...word].length))];
    try {
      const [plain, more] = await Promise.all([
        Promise.all(lengths.map((length) => loadClues(folder, index, length, load))),
        // A grid takes the plain clue, so it need not wait for the others.
        "level" in this.puzzle ? loadMoreClues(folder, index, lengths[0], load) : new Map(),
      ]);
      this.clues = { plain: new Map(plain.flatMap((map) => [...map])), more };
    } catch {
      // Play goes on without them, and `hasClues` says so.
    }
    return this.hasClues;
  }

  /** @param {string} word */
  clueOf(word) {
    return this.clues ? clueFor(this.puzzle, word, this.clues.plain, this.clues.more) : undefined;
  }

  /**
   * Saved moves are checked again, since a reissue can change what a puzzle accepts.
   * @param {Save | null} save
   */
  restore(save) {
    this.hinted = new Set(save?.hinted);
    this.revealed = save?.revealed ?? false;
    this.began = save?.began;
    this.seconds = save ? save.seconds : 0;
    this.result = save?.result;
    this.isReplay = false;
    this.cleared = [];
    this.moves = [];
    for (const move of save?.moves ?? []) {
      if (!this.allows(move)) break;
      this.moves.push(/** @type {Move} */ (move));
    }
  }

  /**
   * Every move is made here, so that the first finish is always recorded.
   * @param {Move[]} moves
   */
  advanceTo(moves) {
    this.began ??= localDate();
    this.moves = moves;
    if (this.won) this.result ??= this.outcome;
  }

  /** @param {string} name */
  charge(name) {
    this.began ??= localDate();
    this.hinted.add(name);
  }

  clearMoves() {
    if (this.moves.length) this.cleared = this.moves;
    this.moves = [];
  }

  /** Takes back the last move, or on a blank board the last Clear. */
  undoMove() {
    if (this.moves.length) this.moves = this.moves.slice(0, -1);
    else [this.moves, this.cleared] = [this.cleared, []];
  }

  /** @returns {undefined} */
  playAgain() {
    Object.assign(this, { moves: [], cleared: [], hinted: new Set(), revealed: false, isReplay: true });
  }

  /** @returns {undefined} */
  reveal() {
    if (this.won) return;
    this.revealed = true;
    this.result ??= this.outcome;
    this.advanceTo([...this.answer]);
  }

  /** @param {string} word */
  upper(word) {
    const capitals = [...word].map((letter) => [letter, letter.toLocaleUpperCase(this.seat.locale)]);
    return capitals.map(([letter, capital]) => (capital.length === letter.length ? capital : letter)).join("");
  }
}
