import { Play, refusal } from "./play.js";
import { checkLadderMove, ladderHint, normalize } from "./puzzles.js";

/** @import { Ladder, Lexicon, Message } from "./index.js" */
/**
 * @typedef {object} Step One step of a hint.
 * @property {string} name What a save calls it.
 * @property {string} gives What it tells. Two rungs can lead to one word, whose clue is paid for once.
 * @property {Message} message
 */

/** @extends {Play<string, Ladder>} */
export class LadderGame extends Play {
  typed = "";
  /** Whether `typed` is a whole word that has just been refused. */
  isRefused = false;
  /** @type {Map<string, string[]>} A search covers the whole lexicon, so each is made once. */
  ways = new Map();

  /**
   * @param {import("./index.js").Seat} seat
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

  get answerWords() {
    return this.puzzle.solution;
  }

  /** @returns {Message | undefined} */
  get barredNotice() {
    const { barred = [], barred_hidden: hidden = [] } = this.puzzle;
    const named = barred.filter((word) => !hidden.includes(word));
    const values = { words: named.map((word) => this.upper(word)).join(", "), count: barred.length - named.length };
    if (values.count) return { key: named.length ? "ladder.barredAndHidden" : "ladder.barredHidden", values };
    return named.length ? { key: "ladder.barredList", values } : undefined;
  }

  /** @param {unknown} move */
  allows(move) {
    return typeof move === "string" && checkLadderMove(this.lexicon, this.current, move).ok;
  }

  /**
   * The letter, or where the alphabet lacks it, the one under its accent.
   * @param {string} letter
   */
  plainLetter(letter) {
    const [base] = letter.normalize("NFD");
    return this.alphabet.includes(letter) || !this.alphabet.includes(base) ? letter : base;
  }

  /**
   * One letter too many is kept, so that Enter cannot play the rest.
   * @param {string} text
   * @returns {Message | undefined}
   */
  type(text) {
    if (this.won) return;
    // A refused word has no room for another letter, so one more begins the next word.
    const isFreshStart = this.isRefused && text.length > this.typed.length && text.startsWith(this.typed);
    const spelt = normalize(isFreshStart ? text.slice(this.typed.length) : text, this.alphabet);
    const letters = [...spelt].map((letter) => this.plainLetter(letter));
    const known = letters.filter((letter) => this.alphabet.includes(letter));
    const foreign = letters.find((letter) => !known.includes(letter));
    if (known.length || !isFreshStart) this.setTyped(known.slice(0, this.length + 1).join(""));
    if (known.length > this.length) return refusal("ladder.tooLong", { count: this.length });
    if (foreign?.trim()) return refusal("ladder.foreign", { letter: this.upper(foreign) });
  }

  /** @param {string} word */
  setTyped(word) {
    this.typed = word;
    this.isRefused = false;
  }

  erase() {
    return this.type([...this.typed].slice(0, -1).join(""));
  }

  /** @returns {Message | undefined} */
  submit() {
    if (this.won) return;
    if ([...this.typed].length < this.length) return refusal("ladder.tooShort", { count: this.length });
    const { word, reason } = checkLadderMove(this.lexicon, this.current, this.typed);
    const values = { word: this.upper(word), from: this.upper(this.current), count: this.length };
    this.isRefused = true;
    if (reason === "wrong-length") return refusal("ladder.tooLong", values);
    if (this.words.includes(word)) return refusal("ladder.used", values);
    if (reason === "not-a-word") return { ...refusal("ladder.not-a-word", values), unknownWord: word };
    if (reason) return refusal(`ladder.${reason}`, values);
    this.setTyped("");
    this.advanceTo([...this.moves, word]);
    return { key: "ladder.played", values: { ...values, count: this.score } };
  }

  /** @returns {Message} */
  steppedBack() {
    this.setTyped("");
    return { key: "backTo", values: { word: this.upper(this.current) } };
  }

  undo() {
    if (this.won) return;
    if (!this.typed) this.undoMove();
    return this.steppedBack();
  }

  clear() {
    if (this.won) return;
    this.clearMoves();
    return this.steppedBack();
  }

  /**
   * The rest of the shortest familiar way from a rung.
   * @param {string} rung
   */
  wayFrom(rung) {
    const after = (/** @type {string} */ word) => ladderHint(this.lexicon, word, this.puzzle.end).next;
    const way = this.ways.get(rung) ?? [];
    if (!this.ways.has(rung)) for (let word = after(rung); word; word = after(word)) way.push(word);
    this.ways.set(rung, way);
    return way;
  }

  /**
   * The hints for a rung, from the slightest: the next word's clue, its new letter, and the word.
   * @param {string} rung
   * @returns {Record<"clue" | "letter" | "word" | "back", Step> | undefined}
   */
  stepsFrom(rung) {
    const way = this.wayFrom(rung);
    if (way.length < 2) return; // The goal is on the board, so no hint gives it.
    const [next] = way;
    const letter = this.upper([...next].find((each, place) => each !== [...rung][place]) ?? "");
    const earlier = way.findLast((word) => this.words.includes(word)) ?? "";
    /** @type {(name: string, gives: string, key: string, values: Message["values"]) => Step} */
    const step = (name, gives, key, values) => ({ name, gives, message: { key, values } });
    return {
      clue: step(`${rung} clue`, `${next} clue`, "clue", { clue: this.clueOf(next) ?? "" }),
      letter: step(`${rung} letter`, `${next} ${letter}`, "ladder.hintLetter", { letter }),
      word: step(rung, next, "ladder.hint", { word: this.upper(next), count: way.length }),
      back: step(`${rung} back`, `${earlier} back`, "ladder.hintBack", { word: this.upper(earlier) }),
    };
  }

  /** The steps that Hint goes through where the player stands, and how many of them are given. */
  get hintSteps() {
    const [all, way] = [this.stepsFrom(this.current), this.wayFrom(this.current)];
    if (!all) return { steps: [], given: 0 };
    const paid = [...this.hinted].flatMap((name) =>
      Object.values(this.stepsFrom(name.split(" ")[0]) ?? {}).filter((step) => step.name === name),
    );
    const isGiven = (/** @type {Step} */ step) => paid.some(({ gives }) => gives === step.gives);
    let steps = [all.letter, all.word];
    if (this.hasClues) steps = this.clueOf(way[0]) ? [all.clue, ...steps] : [all.word];
    // No word may be played twice, so a way through an earlier rung is taken by undoing.
    if (way.some((word) => this.words.includes(word))) steps = [all.back];
    return { steps, given: steps.findLastIndex(isGiven) + 1 };
  }

  get shownHints() {
    if (this.won || !this.hinted.size) return [];
    const { steps, given } = this.hintSteps;
    const messages = steps.slice(0, given).map(({ message }) => message);
    // The word makes its new letter needless.
    return messages.filter(({ key }, at) => key !== "ladder.hintLetter" || at === given - 1);
  }

  /** @returns {Message | undefined} */
  hint() {
    if (this.won) return;
    const way = this.wayFrom(this.current);
    if (!way.length) return refusal("ladder.noHint");
    if (way.length === 1) return { key: "ladder.lastStep", values: { word: this.upper(way[0]) } };
    const { steps, given } = this.hintSteps;
    if (steps[given]) this.charge(steps[given].name);
    if (this.shownHints.at(-1)?.key === "ladder.hint") this.setTyped(way[0]);
  }

  /** @returns {undefined} */
  reveal() {
    this.setTyped("");
    super.reveal();
  }
}
