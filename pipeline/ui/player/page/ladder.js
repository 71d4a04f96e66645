import { counted, make } from "./dom.js";
import { checkLadderMove, ladderHint, normalize } from "./puzzles.js";

export class LadderGame {
  unit = "step";
  hints = 0;
  revealed = false;
  typed = "";

  constructor(ladder, lexicon, alphabet) {
    Object.assign(this, { puzzle: ladder, lexicon, keys: [...alphabet], words: [ladder.start] });
    this.label = String(ladder.level);
    this.name = `Ladder ${ladder.level}`;
    this.goal = `${this.name}: change one letter at a time. Par ${ladder.par}.`;
  }

  get won() {
    return this.words.at(-1) === this.puzzle.end;
  }

  get score() {
    return this.words.length - 1;
  }

  /** Each action returns what to tell the player, if anything. */
  key(key) {
    if (key === "Enter") return this.submit();
    if (key === "Backspace") this.typed = this.typed.slice(0, -1);
    else if (this.keys.includes(normalize(key, this.keys)) && this.typed.length < this.puzzle.end.length) {
      this.typed += normalize(key, this.keys);
    }
  }

  submit() {
    const from = this.words.at(-1);
    const { ok, word, reason } = checkLadderMove(this.lexicon, from, this.typed);
    if (reason === "wrong-length") return `Type ${from.length} letters.`;
    this.typed = "";
    if (ok) this.words.push(word);
    else if (reason === "not-a-word") return `${word.toUpperCase()} is not in the word list.`;
    else return `Change exactly one letter of ${from.toUpperCase()}.`;
  }

  undo() {
    if (!this.typed && this.words.length > 1) this.words.pop();
    this.typed = "";
  }

  hint() {
    const { next, remaining } = ladderHint(this.lexicon, this.words.at(-1), this.puzzle.end);
    if (next === null) return "No way of familiar words leads on from here. Undo a step.";
    this.hints++;
    this.typed = next;
    return `Try ${next.toUpperCase()}. You are ${counted(remaining, "step")} from the end.`;
  }

  reveal() {
    Object.assign(this, { words: [...this.puzzle.solution], typed: "", revealed: true });
  }

  draw() {
    const { end } = this.puzzle;
    const row = (word, kind, above = word) => {
      const tiles = [...end].map((target, i) => {
        const tile = make("span", { className: "tile" }, word[i] ?? "");
        tile.classList.toggle("right", kind === "step" && word[i] === target);
        tile.classList.toggle("changed", word[i] !== above[i]);
        return tile;
      });
      return make("div", { className: `row ${kind}` }, ...tiles);
    };
    const steps = this.words.map((word, i) => row(word, "step", this.words[i - 1]));
    const rest = this.won ? [] : [row(this.typed, "typing"), row(end, "target")];
    return make("div", { className: "ladder" }, ...steps, ...rest);
  }
}
