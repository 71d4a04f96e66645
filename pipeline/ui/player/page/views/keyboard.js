import { button, make } from "../dom.js";
import { t } from "../text.js";

// QWERTY, with other letters where the Nordic, German and Spanish keyboards have them.
const ROWS = ["qwertyuiopåü", "asdfghjklñøöæä", "zxcvbnm"].map((row) => [...row]);
const LONGEST_ROW = 11;

// What a Nordic letter's own key gives on an American keyboard, or on a neighbour's.
const SAME_KEY = { "[": "å", ";": "ø", "'": "æ", ö: "ø", ä: "æ" };

/**
 * The letters beyond a to z, which many keyboards lack. The digits from 1 type them in this order.
 * @param {string[]} alphabet
 */
const extraLetters = (alphabet) => alphabet.filter((letter) => !/[a-z]/.test(letter)).slice(0, 9);

/**
 * The letter that a key types where it is no letter of the alphabet itself.
 * @param {string} key
 * @param {string[]} alphabet
 */
export function standIn(key, alphabet) {
  if (alphabet.includes(key.toLowerCase())) return undefined;
  const [, letter] = Object.entries(SAME_KEY).find(([each]) => each === key.toLowerCase()) ?? [];
  return letter && alphabet.includes(letter) ? letter : extraLetters(alphabet)[Number(key) - 1];
}

/**
 * The alphabet in rows. Letters that have no place on QWERTY go in rows above it.
 * @param {string[]} alphabet
 */
function layout(alphabet) {
  const others = alphabet.filter((letter) => !ROWS.flat().includes(letter));
  const rows = ROWS.map((row) => row.filter((letter) => alphabet.includes(letter)));
  while (others.length) rows.unshift(others.splice(-LONGEST_ROW));
  return rows.filter((row) => row.length);
}

/**
 * @param {import("../client/index.js").LadderGame} game
 * @param {import("./table.js").Act} act
 */
export function keyboard(game, act) {
  const key = (/** @type {string} */ letter) => {
    const digit = extraLetters(game.alphabet).indexOf(letter) + 1;
    // Tab passes a to z by: whoever has a Tab key has those too.
    const marks = { tabindex: digit ? 0 : -1, "data-key": letter, "aria-keyshortcuts": digit || undefined };
    return button(game.upper(letter), () => act(() => game.type(game.typed + letter)), {
      ...marks,
      "aria-label": letter,
    });
  };
  const wide = (/** @type {string} */ name) => ({
    tabindex: -1,
    class: "wide",
    "data-key": name,
    "aria-label": t(`key.${name}`),
  });
  const rows = layout(game.alphabet).map((row) => row.map(key));
  rows.at(-1)?.unshift(button("↵", () => act(() => game.submit()), wide("Enter")));
  rows.at(-1)?.push(button("⌫", () => act(() => game.erase()), wide("Backspace")));
  return rows.map((keys) => make("div", {}, ...keys));
}
