import { button, make } from "../dom.js";
import { t } from "../text.js";

// QWERTY, with other letters where the Nordic, German and Spanish keyboards have them.
const ROWS = ["qwertyuiopåü", "asdfghjklñøöæä", "zxcvbnm"].map((row) => [...row]);
const LONGEST_ROW = 11;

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
 * @param {import("../state/ladder.js").LadderGame} game
 * @param {import("./table.js").Act} act
 */
export function keyboard(game, act) {
  // Tab passes these by: whoever has a Tab key has the letters too.
  const key = (/** @type {string} */ letter) =>
    button(game.upper(letter), () => act(() => game.type(game.typed + letter)), { tabindex: -1, "data-key": letter });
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
