// What play of every kind has in common. Nothing in this folder draws.

/** @import { Puzzle } from "../puzzles.js" */
/** @import { Message, Values } from "../text.js" */
/** @import { Result, Save } from "./saves.js" */
/**
 * @typedef {object} Seat Where a puzzle stands.
 * @property {string} edition
 * @property {string} date A date, or PRACTICE.
 * @property {string} locale The language of its words.
 * @property {string} kind Such as "grid".
 * @property {string} level Such as "grid-5x5".
 * @property {string} slot Such as "grid-5x5-2", for the second of its level.
 * @property {string} label Such as "5×5 (2)".
 */

/**
 * @param {string} key
 * @param {Values} [values]
 * @returns {Message}
 */
export const refusal = (key, values) => ({ key, values, bad: true });

/**
 * Each action returns what to tell the player, if anything.
 * @template Move
 * @template {Puzzle} Its
 */
export class Play {
  /** @type {Move[]} */
  moves = [];
  /** @type {Set<string>} A name for each hint given, so that asking for it again costs nothing. */
  hinted = new Set();
  revealed = false;
  /** @type {Map<string, string> | null} Null until they have loaded. */
  clues = null;
  /** @type {string | undefined} The day on which the play began. */
  began;
  /** @type {number | undefined} Unknown for a play that began in a save of format 1. */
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

  /** Whether taking this puzzle away would interrupt the player. */
  get isUnderWay() {
    return !this.won && (!this.isBlank || this.hinted.size > 0);
  }

  get score() {
    return this.moves.length;
  }

  /** @returns {Result} The board as it stands. */
  get outcome() {
    return { solved: !this.revealed, score: this.score, hints: this.hinted.size };
  }

  /** What the statistics need to know of the puzzle. */
  get facts() {
    const { edition, date, level } = this.seat;
    return { edition, date, level, par: this.puzzle.par };
  }

  /** @returns {Save} */
  get progress() {
    const { moves, revealed, began, seconds, result } = this;
    return { moves, hinted: [...this.hinted], revealed, began, seconds, result, ...this.facts };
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
    this.moves = [];
    for (const move of save?.moves ?? []) {
      if (!this.allows(move)) break;
      this.moves.push(/** @type {Move} */ (move));
    }
  }

  /** @returns {undefined} */
  playAgain() {
    Object.assign(this, { moves: [], hinted: new Set(), revealed: false, isReplay: true });
  }

  /** @returns {undefined} */
  reveal() {
    this.revealed = true;
    this.result ??= this.outcome;
    this.moves = [...this.answer];
  }

  /**
   * Gives the first of the hints that follows all those given, or the last one again.
   * @param {[string, Message][]} steps Each hint's name and message, from the slightest.
   */
  nextHint(steps) {
    const given = steps.findLastIndex(([name]) => this.hinted.has(name));
    const [name, message] = steps[Math.min(given + 1, steps.length - 1)];
    this.hinted.add(name);
    return message;
  }

  /**
   * In capitals, but with ß left as one letter.
   * @param {string} word
   */
  upper(word) {
    const capitals = [...word].map((letter) => [letter, letter.toLocaleUpperCase(this.seat.locale)]);
    return capitals.map(([letter, capital]) => (capital.length === letter.length ? capital : letter)).join("");
  }
}
