// What play of either kind has in common. Nothing in this folder draws.

/** @import { Message, Values } from "../text.js" */

/**
 * @param {string} key
 * @param {Values} [values]
 * @returns {Message}
 */
export const refusal = (key, values) => ({ key, values, bad: true });

/**
 * Each action returns what to tell the player, if anything.
 * @template Move
 */
export class Play {
  /** @type {Move[]} */
  moves = [];
  /** @type {Set<string>} The places where a hint was given, so that each counts once. */
  hinted = new Set();
  revealed = false;

  /**
   * @param {string} slot Such as "grid-5x5-2".
   * @param {string} label Such as "5×5 (2)".
   * @param {string} locale The language of its words.
   */
  constructor(slot, label, locale) {
    this.slot = slot;
    this.label = label;
    this.locale = locale;
  }

  get hints() {
    return this.hinted.size;
  }

  get score() {
    return this.moves.length;
  }

  get progress() {
    return { moves: this.moves, hinted: [...this.hinted], revealed: this.revealed };
  }

  /**
   * Saved moves are checked again, since a reissue can change what a puzzle accepts.
   * @param {any} saved
   */
  restore(saved) {
    const list = (/** @type {unknown} */ value) => (Array.isArray(value) ? value : []);
    this.hinted = new Set(list(saved?.hinted));
    this.revealed = saved?.revealed === true;
    this.moves = [];
    for (const move of list(saved?.moves)) {
      if (!this.allows(move)) break;
      this.moves.push(move);
    }
  }

  /**
   * @param {unknown} _move
   * @returns {boolean}
   */
  allows(_move) {
    throw new Error("Each kind says which moves it allows.");
  }

  /**
   * In capitals, but with ß left as one letter.
   * @param {string} word
   */
  upper(word) {
    const capitals = [...word].map((letter) => [letter, letter.toLocaleUpperCase(this.locale)]);
    return capitals.map(([letter, capital]) => (capital.length === letter.length ? capital : letter)).join("");
  }
}
