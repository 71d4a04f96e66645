import { button, make } from "../dom.js";
import { KINDS } from "../kinds/index.js";
import { recall, remember, SHARED } from "../storage.js";
import { t } from "../text.js";
import { choices, closeDialog, openDialog } from "./dialog.js";

/** @param {import("../client/index.js").Game | undefined} game With none, they are the first kind's. */
export function showRules(game) {
  const kind = game?.seat.kind ?? Object.keys(KINDS)[0];
  const marks = { class: "example", role: "img", translate: "no", "aria-label": t(`rules.${kind}.example`) };
  const explained = (/** @type {string[]} */ [mark, style]) =>
    make("li", {}, make("span", { class: `tile ${style}`, "aria-hidden": "true" }, "A"), t(`rules.${kind}.${mark}`));
  openDialog(
    t(`rules.${kind}.title`),
    make("ul", {}, ...[1, 2, 3].map((line) => make("li", {}, t(`rules.${kind}.${line}`)))),
    make("div", marks, ...KINDS[kind].example()),
    make("ul", { class: "marks" }, ...Object.entries(KINDS[kind].marks).map(explained)),
    make("p", {}, t("rules.levels")),
    make("p", { class: "faint" }, t(`rules.${kind}.keys`), " ", t("rules.hints")),
    choices(button(t("play"), closeDialog, { class: "primary", autofocus: true })),
  );
}

/**
 * Whoever knows a kind's rules on one site of an origin knows them on all.
 * @param {import("../client/index.js").Game} game
 */
export function showRulesOnce(game) {
  if (!recall(`rules:${game.seat.kind}`, SHARED)) showRules(game);
  remember(`rules:${game.seat.kind}`, true, SHARED);
}
