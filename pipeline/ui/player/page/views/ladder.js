import { classes, fill, make, spoken } from "../dom.js";
import { phrased, t } from "../text.js";
import { keyboard, standIn } from "./keyboard.js";

/** @import { LadderGame } from "../client/index.js" */
/** @import { Act, View } from "./table.js" */

const ROOMY_ROW = 46;

/**
 * A word's letters, for the eye only.
 * @param {string} word
 * @param {number} length
 * @param {(letter: string, place: number) => Record<string, unknown>} marks
 */
function tiles(word, length, marks) {
  const letters = [...word];
  const all = Array.from({ length: Math.max(length, letters.length) }, (_, place) =>
    make("span", { class: classes({ tile: true, ...marks(letters[place], place) }) }, letters[place]),
  );
  return make("span", { class: "row", "aria-hidden": "true" }, ...all);
}

/**
 * A list item for each word, which a screen reader gives as a word.
 * @param {string[]} words
 * @param {string} end
 * @param {(word: string) => string} upper
 * @param {(word: string) => string | undefined} [clueOf] The clue to show beside a word.
 */
export function rungs(words, end, upper, clueOf) {
  const target = [...upper(end)];
  return words.map((word, step) => {
    const above = [...upper(words[step - 1] ?? word)];
    const row = tiles(upper(word), target.length, (letter, place) => ({
      right: letter === target[place],
      changed: letter !== above[place],
    }));
    const clue = clueOf?.(word);
    return make("li", { class: "rung" }, spoken(word), row, clue && make("span", { class: "clue" }, clue));
  });
}

/**
 * A finished ladder: the way at par with its clues, beside the player's own if that differs.
 * @param {LadderGame} game
 */
function ways(game) {
  const { solution, end } = game.puzzle;
  /** @type {(name: string, heading: string, words: string[], clueOf?: typeof game.clueOf) => HTMLElement} */
  const way = (name, heading, words, clueOf) => {
    const list = make("ol", { lang: game.seat.locale }, ...rungs(words, end, (word) => game.upper(word), clueOf));
    list.style.setProperty("--rows", String(words.length));
    return make("div", { class: name }, !game.isOnAnswer && make("h3", {}, t(heading)), list);
  };
  const clueOf = (/** @type {string} */ word) => game.clueOf(word);
  if (game.isOnAnswer) return make("div", { class: "ways" }, way("own-way", "", solution, clueOf));
  const both = [way("own-way", "result.yours", game.words), way("par-way", "result.parLabel", solution, clueOf)];
  return make("div", { class: "ways compared" }, ...both);
}

/**
 * @param {LadderGame} game
 * @param {Act} act
 * @returns {View}
 */
export function ladderView(game, act) {
  const { end } = game.puzzle;
  const list = make("ol", { lang: game.seat.locale });
  const typedTiles = make("span");
  // A real field lies over the tiles, for screen readers, dead keys and pasting.
  const field = make("input", {
    id: "word",
    "aria-label": t("ladder.field"),
    inputmode: "none",
    autocomplete: "off",
    autocapitalize: "off",
    spellcheck: "false",
  });
  const typing = make("div", { class: "typing" }, typedTiles, field);
  const goal = tiles(game.upper(end), game.length, () => ({ goal: true }));
  const target = make("p", { class: "target" }, spoken(t("ladder.target", { word: end })), goal);
  const element = make("div", { class: "ladder" });
  element.style.setProperty("--columns", String(game.length));
  const read = () => act(() => game.type(field.value));
  field.addEventListener("input", (event) => /** @type {InputEvent} */ (event).isComposing || read());
  field.addEventListener("compositionend", read);
  let drawn = "";

  return {
    element,
    keys: keyboard(game, act),
    height: (game.puzzle.par + 2) * ROOMY_ROW,
    notes() {
      const { link, why } = game.puzzle;
      const barred = !game.won && game.barredNotice;
      return [
        link && make("span", { class: "link" }, (game.won && why) || t(`link.${link}`)),
        barred && make("span", { class: "barred" }, ...phrased(barred)),
      ];
    },
    draw() {
      const state = `${game.words} ${game.won && game.hasClues}`;
      if (drawn !== state && game.won) fill(element, ways(game));
      else if (drawn !== state) fill(list, ...rungs(game.words, end, (word) => game.upper(word)));
      drawn = state;
      if (game.won) return element.parentElement?.scrollTo(0, 0);
      if (!list.parentNode) fill(element, list, typing, target);
      const next = [...game.typed].length;
      const marks = (/** @type {string} */ letter, /** @type {number} */ place) => ({
        filled: letter,
        caret: place === next,
        extra: place >= game.length,
      });
      fill(typedTiles, tiles(game.upper(game.typed), game.length, marks));
      field.value = game.typed;
      element.style.setProperty("--rows", String(Math.max(game.puzzle.par + 2, game.score + 3)));
      element.parentElement?.scrollTo(0, element.scrollHeight);
    },
    press({ key, isLate }, isOnControl) {
      const letter = standIn(key, game.alphabet) ?? (isLate && /^\p{L}$/u.test(key) && key);
      if (letter) {
        act(() => game.type(game.typed + letter));
        field.focus({ preventScroll: true });
      } else if (key === "Enter" && !isOnControl) act(() => game.submit());
      else if (key === "Backspace" && !isOnControl) act(() => game.erase());
      else {
        if (/^(\p{L}|Dead)$/u.test(key)) field.focus({ preventScroll: true }); // The letter lands there.
        field.setSelectionRange(field.value.length, field.value.length);
        return false;
      }
      return true;
    },
  };
}
