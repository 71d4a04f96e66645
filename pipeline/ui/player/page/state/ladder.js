import { checkLadderMove, ladderHint, normalize } from "../puzzles.js";
import { Play, refusal } from "./play.js";

/** @import { Ladder, Lexicon } from "../puzzles.js" */
/** @import { Message } from "../text.js" */

/** @extends {Play<string>} */
export class LadderGame extends Play {
  kind = /** @type {const} */ ("ladder");
  typed = "";

  /**
   * @param {ConstructorParameters<typeof Play>} place
   * @param {Ladder} ladder
   * @param {Lexicon} lexicon
   * @param {string} alphabet
   */
  constructor(place, ladder, lexicon, alphabet) {
    super(...place);
    this.puzzle = ladder;
    this.lexicon = lexicon;
    this.alphabet = [...alphabet];
    this.length = [...ladder.start].length;
  }

  get words() {
    return [this.puzzle.start, ...this.moves];
  }

  get current() {
    return this.moves.at(-1) ?? this.puzzle.start;
  }

  get won() {
    return this.current === this.puzzle.end;
  }

  get isBlank() {
    return !this.moves.length && !this.typed;
  }

  /** The barred words that may be shown. */
  get barred() {
    return (this.puzzle.barred ?? []).filter((word) => !this.puzzle.barred_hidden?.includes(word));
  }

  /** @param {unknown} move */
  allows(move) {
    return typeof move === "string" && checkLadderMove(this.lexicon, this.current, move).ok;
  }

  /**
   * Replaces the word being typed. One letter too many is kept, so that Enter cannot play the rest.
   * @param {string} text
   * @returns {Message | undefined}
   */
  type(text) {
    const letters = [...normalize(text, this.alphabet)];
    const known = letters.filter((letter) => this.alphabet.includes(letter));
    const foreign = letters.find((letter) => !known.includes(letter));
    this.typed = known.slice(0, this.length + 1).join("");
    if (known.length > this.length) return refusal("ladder.tooLong", { count: this.length });
    if (foreign?.trim()) return refusal("ladder.foreign", { letter: this.upper(foreign) });
  }

  erase() {
    return this.type([...this.typed].slice(0, -1).join(""));
  }

  /** @returns {Message} */
  submit() {
    if ([...this.typed].length < this.length) return refusal("ladder.tooShort", { count: this.length });
    const { word, reason } = checkLadderMove(this.lexicon, this.current, this.typed);
    const values = { word: this.upper(word), from: this.upper(this.current), count: this.length };
    this.typed = "";
    if (reason === "wrong-length") return refusal("ladder.tooLong", values);
    if (this.words.includes(word)) return refusal("ladder.used", values);
    if (reason) return refusal(`ladder.${reason}`, values);
    this.moves.push(word);
    return { key: "ladder.played", values: { ...values, count: this.score } };
  }

  /** @returns {Message} */
  undo() {
    if (!this.typed) this.moves.pop();
    this.typed = "";
    return { key: "backTo", values: { word: this.upper(this.current) } };
  }

  clear() {
    this.moves = [];
    return this.undo();
  }

  /** @returns {Message} */
  hint() {
    const after = (/** @type {string} */ word) => ladderHint(this.lexicon, word, this.puzzle.end).next;
    const way = [];
    for (let word = after(this.current); word; word = after(word)) way.push(word);
    if (!way.length) return refusal("ladder.noHint");
    this.hinted.add(this.current);
    // No word may be played twice, so a way through an earlier rung is taken by undoing.
    const earlier = way.findLast((word) => this.words.includes(word));
    this.typed = earlier ? "" : way[0];
    if (earlier) return { key: "ladder.hintBack", values: { word: this.upper(earlier) } };
    return { key: "ladder.hint", values: { word: this.upper(way[0]), count: way.length } };
  }

  /** @returns {undefined} */
  reveal() {
    this.moves = this.puzzle.solution.slice(1);
    this.typed = "";
    this.revealed = true;
  }
}
