// Notices that stand beside a puzzle, and leave it playable.

import { button, byId, make } from "../dom.js";
import { t } from "../text.js";

/** @type {Map<string, HTMLElement>} */
const shown = new Map();

/** @param {string[]} names */
export function dropBanner(...names) {
  for (const name of names) {
    shown.get(name)?.remove();
    shown.delete(name);
  }
}

/**
 * Shows the string `banner.<name>`, unless it is showing. Each answer takes it away.
 * @param {string} name
 * @param {Record<string, () => unknown>} answers By the keys of their labels.
 */
export function showBanner(name, answers) {
  if (shown.has(name)) return;
  const buttons = Object.entries(answers).map(([label, answer]) => {
    const choose = () => {
      dropBanner(name);
      answer();
    };
    return button(t(label), choose, { "data-text": label });
  });
  const text = make("p", { "data-text": `banner.${name}` }, t(`banner.${name}`));
  const banner = make("div", { class: "banner" }, text, ...buttons);
  shown.set(name, banner);
  byId("banners").append(banner);
}

/**
 * A banner with one way on, which the player takes when they like.
 * @param {string} name
 * @param {() => unknown} take
 */
export const offer = (name, take) => showBanner(name, { [`banner.${name}.open`]: take });
