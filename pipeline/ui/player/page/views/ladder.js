import { classes, fill, make, spoken } from "../dom.js";
import { t } from "../text.js";
import { keyboard } from "./keyboard.js";

/** @import { LadderGame } from "../state/ladder.js" */
/** @import { Act, View } from "./table.js" */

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
 */
export function rungs(words, end, upper) {
  const target = [...upper(end)];
  return words.map((word, step) => {
    const above = [...upper(words[step - 1] ?? word)];
    const row = tiles(upper(word), target.length, (letter, place) => ({
      right: letter === target[place],
      changed: letter !== above[place],
    }));
    return make("li", { class: "rung" }, spoken(word), row);
  });
}

/**
 * @param {LadderGame} game
 * @param {Act} act
 * @returns {View}
 */
export function ladderView(game, act) {
  const { end } = game.puzzle;
  const list = make("ol", { lang: game.locale });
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
  const goal = tiles(game.upper(end), game.length, () => ({}));
  const target = make("p", { class: "target" }, spoken(t("ladder.target", { word: end })), goal);
  const element = make("div", { class: "ladder" }, list, typing, target);
  element.style.setProperty("--columns", String(game.length + 1));
  const read = () => act(() => game.type(field.value));
  field.addEventListener("input", (event) => /** @type {InputEvent} */ (event).isComposing || read());
  field.addEventListener("compositionend", read);
  let drawn = "";

  return {
    element,
    keys: keyboard(game, act),
    draw() {
      if (drawn !== String(game.words)) fill(list, ...rungs(game.words, end, (word) => game.upper(word)));
      drawn = String(game.words);
      const next = [...game.typed].length;
      const marks = (/** @type {string} */ letter, /** @type {number} */ place) => ({
        filled: letter,
        caret: place === next,
        extra: place >= game.length,
      });
      fill(typedTiles, tiles(game.upper(game.typed), game.length, marks));
      field.value = game.typed;
      element.style.setProperty("--rows", String(Math.max(game.puzzle.par + 2, game.score + (game.won ? 1 : 3))));
      typing.hidden = target.hidden = game.won;
      element.parentElement?.scrollTo(0, element.scrollHeight);
    },
    press({ key }, isOnControl) {
      if (key === "Enter" && !isOnControl) act(() => game.submit());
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
