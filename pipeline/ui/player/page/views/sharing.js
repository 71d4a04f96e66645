// Handing a text to another app, or to the clipboard.

import { addressOf } from "../address.js";
import { button, make } from "../dom.js";
import { hostAddress, inFullGame } from "../frame.js";
import { t } from "../text.js";
import { openDialog } from "./dialog.js";

/** @import { Place } from "../places.js" */

/**
 * To the clipboard, or where a browser refuses that, in a box to copy from.
 * @param {string} text
 * @param {(text: string) => void} say
 */
export async function copy(text, say) {
  try {
    await navigator.clipboard.writeText(text);
    say(t("copied"));
  } catch {
    const box = make("textarea", { readonly: true, rows: 5, "aria-labelledby": "dialog-title" }, text);
    openDialog(t("copyThis"), box);
    box.select();
  }
}

/**
 * @param {string} text
 * @param {(text: string) => void} say
 */
async function share(text, say) {
  try {
    await navigator.share({ text });
  } catch (error) {
    if (/** @type {Error} */ (error).name !== "AbortError") await copy(text, say);
  }
}

/**
 * What a shared text says of the game and the day, with a link to the day or to one slot.
 * @param {Place} place
 * @param {string[]} slot
 */
export function sharingOf({ index, date, number }, ...slot) {
  return { title: t("title"), number, url: hostAddress ?? inFullGame(addressOf(index.language, date, ...slot)) };
}

/**
 * @param {string} text
 * @param {(text: string) => void} say
 * @param {boolean} isPrimary
 */
export const shareButtons = (text, say, isPrimary) => [
  button(t("share"), () => share(text, say), { class: isPrimary && "primary" }),
  button(t("copy"), () => copy(text, say)),
];
