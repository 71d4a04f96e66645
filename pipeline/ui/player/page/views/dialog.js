import { button, byId, fill, make } from "../dom.js";
import { isFramed } from "../frame.js";
import { t } from "../text.js";

const dialog = /** @type {HTMLDialogElement} */ (byId("dialog"));

/** The address of the history's step for a dialog, while the page stands on it. */
let onStep = history.state?.isDialog ? location.href : null;

export const closeDialog = () => dialog.close();
export const isDialogOpen = () => dialog.open;

/** Gives Back a step to take. The next dialog reuses it, since going back now would race with a link. */
function addStepForBack() {
  if (onStep || isFramed) return; // A frame's history is its host's too.
  history.replaceState({ isUnderDialog: true }, "");
  history.pushState({ isDialog: true }, "");
  onStep = location.href;
}

addEventListener("popstate", ({ state }) => {
  // With the dialog closed already, that step changed nothing, and the player means the one before.
  if (onStep === location.href && state?.isUnderDialog && !dialog.open) history.back();
  onStep = state?.isDialog ? location.href : null;
  closeDialog();
});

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
  addStepForBack();
  dialog.dispatchEvent(new Event("open"));
}

/** @param {(Node | false | undefined)[]} buttons */
export const choices = (...buttons) => make("div", { class: "choices" }, ...buttons);

// The dialog itself is hit only on its backdrop.
dialog.addEventListener("click", ({ target }) => {
  if (target === dialog || /** @type {Element} */ (target).closest("a[href^='#']")) closeDialog();
});
