import { checkLadderMove, ladderHint, normalize } from "../puzzles.js";
import { Play, refusal } from "./play.js";

/** @import { Ladder, Lexicon } from "../puzzles.js" */
/** @import { Message } from "../text.js" */

/** @extends {Play<string, Ladder>} */
export class LadderGame extends Play {
  typed = "";
  /** @type {Map<string, string[]>} A search covers the whole lexicon, so each is made once. */
  ways = new Map();

  /**
   * @param {import("./play.js").Seat} seat
   * @param {Ladder} ladder
   * @param {Lexicon} lexicon
   * @param {string} alphabet
   */
  constructor(seat, ladder, lexicon, alphabet) {
    super(seat, ladder);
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

  get answer() {
    return this.puzzle.solution.slice(1);
  }

  get clueLengths() {
    return [this.length];
  }

  /** The barred words to list. Those of a link are told only to a player who types one. */
  get barred() {
    const { barred = [], barred_hidden: hidden, link } = this.puzzle;
    return link ? [] : barred.filter((word) => !hidden?.includes(word));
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

  /** The rest of the shortest familiar way from where the player stands. */
  wayOn() {
    const after = (/** @type {string} */ word) => ladderHint(this.lexicon, word, this.puzzle.end).next;
    const way = this.ways.get(this.current) ?? [];
    if (!this.ways.has(this.current)) for (let word = after(this.current); word; word = after(word)) way.push(word);
    this.ways.set(this.current, way);
    return way;
  }

  /**
   * The hints for this rung: the next word's clue, its new letter, and the word.
   * @returns {[string, Message][]}
   */
  hintSteps() {
    const { current } = this;
    const way = this.wayOn();
    if (!way.length) return [];
    // No word may be played twice, so a way through an earlier rung is taken by undoing.
    const earlier = way.findLast((word) => this.words.includes(word));
    if (earlier) return [[`${current} back`, { key: "ladder.hintBack", values: { word: this.upper(earlier) } }]];
    const clue = this.clues?.get(way[0]);
    const letter = this.upper([...way[0]].find((each, place) => each !== [...current][place]) ?? "");
    /** @type {[string, Message]} */
    const word = [current, { key: "ladder.hint", values: { word: this.upper(way[0]), count: way.length } }];
    if (!this.clues) return [[`${current} letter`, { key: "ladder.hintLetter", values: { letter } }], word];
    if (!clue) return [word];
    return [
      [`${current} clue`, { key: "clue", values: { clue } }],
      [`${current} letter`, { key: "ladder.hintClueAndLetter", values: { clue, letter } }],
      word,
    ];
  }

  /** The latest hint for this rung, which stays in view while the player types. */
  get standingHint() {
    return this.hinted.size ? this.hintSteps().findLast(([name]) => this.hinted.has(name))?.[1] : undefined;
  }

  /** @returns {Message} */
  hint() {
    const steps = this.hintSteps();
    if (!steps.length) return refusal("ladder.noHint");
    const message = this.nextHint(steps);
    if (message.key === "ladder.hint") this.typed = this.wayOn()[0];
    return message;
  }

  /** @returns {undefined} */
  reveal() {
    this.typed = "";
    super.reveal();
  }
}
