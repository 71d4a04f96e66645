import { button, byId, fill, make } from "../dom.js";
import { t } from "../text.js";

const dialog = /** @type {HTMLDialogElement} */ (byId("dialog"));

export const closeDialog = () => dialog.close();
export const isDialogOpen = () => dialog.open;

/**
 * @param {string} title
 * @param {(Node | false | undefined)[]} content
 */
export function openDialog(title, ...content) {
  const close = button("×", closeDialog, { class: "icon", "aria-label": t("close") });
  const heading = make("div", { class: "bar" }, make("h2", { id: "dialog-title" }, title), close);
  fill(dialog, heading, make("div", { class: "content", tabindex: 0 }, ...content));
  dialog.close();
  dialog.showModal();
  dialog.dispatchEvent(new Event("open"));
}

/** @param {(Node | false | undefined)[]} buttons */
export const choices = (...buttons) => make("div", { class: "choices" }, ...buttons);

// The dialog itself is hit only on its backdrop.
dialog.addEventListener("click", ({ target }) => {
  if (target === dialog || /** @type {Element} */ (target).closest("a[href^='#']")) closeDialog();
});
