// The open puzzle: its board, its controls and its result.

import { button, byId, classes, fill, make } from "../dom.js";
import { localDate } from "../puzzles.js";
import { recall, remember, save } from "../state/saves.js";
import { t } from "../text.js";
import { choices, closeDialog, isDialogOpen, openDialog } from "./dialog.js";
import { gridView } from "./grid.js";
import { drawProgress } from "./header.js";
import { ladderView } from "./ladder.js";
import { copy, nameOf, outcome, resultCard } from "./result.js";
import { showRules } from "./rules.js";

/** @import { Place } from "../app.js" */
/** @import { Game } from "../state/games.js" */
/** @import { Message } from "../text.js" */
/** @typedef {(move: () => Message | undefined) => void} Act Makes a move, unless the game is won. */
/**
 * @typedef {object} View
 * @property {HTMLElement} element
 * @property {HTMLElement[]} keys The rows of its keyboard, if it has one.
 * @property {() => void} draw
 * @property {(event: KeyboardEvent, isOnControl: boolean) => boolean} press Whether it used the key.
 */

const board = byId("board");
/** @type {{ game: Game, view: View } | null} */
let open = null;

export const openGame = () => open?.game;
const focusBoard = () => board.focus({ preventScroll: true });

/**
 * @param {string} text
 * @param {string} tone
 */
function say(text, tone = "") {
  fill(byId("message"), make("span", { class: tone }, text)); // A new node, so that a repeat is announced too.
}

/**
 * @param {Place} place
 * @param {Game} game
 */
function about({ title }, game) {
  const { theme, par } = game.puzzle;
  const themes = [...new Set([title, theme])].filter(Boolean).join(" · ");
  const notes = [];
  if (game.kind === "ladder") {
    if (game.puzzle.link) notes.push(make("span", { class: "link" }, t(`link.${game.puzzle.link}`)));
    const words = game.barred.map((word) => game.upper(word)).join(", ");
    if (words) notes.push(make("span", { class: "barred" }, t("ladder.barredList", { words })));
  }
  return [
    themes && make("p", { id: "theme" }, themes),
    make(
      "h2",
      { id: "name" },
      nameOf(game),
      " ",
      make("span", {}, t("par", { score: t(`${game.kind}.score`, { count: par }) })),
    ),
    notes.length > 0 && make("p", { class: "notes" }, ...notes),
  ];
}

/**
 * @param {Game} game
 * @param {string} command
 * @param {() => void} reset
 */
function reviewerExtras({ puzzle, slot }, command, reset) {
  const veto = `${command} veto ${puzzle.id} --reason ""`;
  const scores = t("review.scores", { difficulty: puzzle.difficulty, obscurity: puzzle.obscurity });
  return [
    make("p", {}, make("b", {}, puzzle.id), ` · ${slot} · ${scores}`),
    make("code", {}, veto),
    button(t("review.copy"), () => copy(veto, say)),
    button(t("review.reset"), reset),
  ];
}

/** @param {() => void} reveal */
function askToReveal(reveal) {
  const agree = () => {
    closeDialog();
    reveal();
  };
  openDialog(
    t("reveal.title"),
    make("p", {}, t("reveal.cost")),
    choices(
      button(t("reveal.no"), closeDialog, { autofocus: true }),
      button(t("reveal.yes"), agree, { class: "primary" }),
    ),
  );
}

/**
 * @param {Place} place
 * @param {Game} game
 * @param {string} [command] The preview's, which turns the reviewer's extras on.
 */
export function showGame(place, game, command) {
  /** @param {Message} [message] */
  const draw = (message) => {
    const { won } = game;
    board.classList.toggle("won", won);
    byId("keys").classList.toggle("away", won);
    byId("result").hidden = !won;
    fill(byId("result"), ...(won ? resultCard(place, game, say) : []));
    for (const [id, isOff] of Object.entries({ undo: game.isBlank, clear: game.isBlank, hint: won, reveal: won })) {
      byId(id).setAttribute("aria-disabled", String(isOff)); // Unlike `disabled`, this keeps the focus.
    }
    if (won) say(outcome(game), classes({ good: !game.revealed }));
    else if (message) say(t(message.key, message.values), classes({ bad: message.bad }));
    else say(game.isBlank ? t(`${game.kind}.goal`) : "", "faint");
    view.draw();
  };
  /** @type {Act} */
  const change = (move) => {
    const hadWon = game.won;
    const message = move();
    save(game, place.index.language, place.date, localDate());
    draw(message);
    if (game.won !== hadWon) drawProgress(place, game);
    if (game.won) focusBoard();
  };
  /** @type {Act} */
  const act = (move) => game.won || change(move);
  const view = game.kind === "ladder" ? ladderView(game, act) : gridView(game, act);
  open = { game, view };

  byId("undo").onclick = () => game.isBlank || change(() => game.undo());
  byId("clear").onclick = () => game.isBlank || change(() => game.clear());
  byId("hint").onclick = () => {
    act(() => game.hint());
    focusBoard(); // So that Enter plays the hint.
  };
  byId("reveal").onclick = () => game.won || askToReveal(() => act(() => game.reveal()));

  const reset = () => change(() => void game.restore(null));
  fill(byId("review"), ...(command ? reviewerExtras(game, command, reset) : []));
  byId("review").hidden = !command;
  byId("notice").hidden = true;
  byId("play").hidden = false;
  fill(byId("about"), ...about(place, game));
  fill(byId("keys"), ...view.keys);
  byId("keys").hidden = !view.keys.length;
  fill(board, view.element);
  drawProgress(place, game);
  draw();
  if (!document.activeElement?.matches("input, select, header button")) focusBoard();
  if (!recall(`rules:${game.kind}`)) showRules(game.kind);
  remember(`rules:${game.kind}`, true);
}

/**
 * A message in place of a puzzle, with the ways on.
 * @param {string} text
 * @param {(Node | false | undefined)[]} ways
 */
export function showNotice(text, ...ways) {
  open = null;
  byId("play").hidden = byId("review").hidden = true;
  byId("notice").hidden = false;
  fill(board);
  fill(byId("notice"), make("p", { role: "alert" }, text), choices(...ways));
}

/**
 * Whether the key is the browser's. AltGr and a Mac's Option key type letters, so those are ours.
 * @param {KeyboardEvent} event
 */
function isShortcut(event) {
  const isTyped = event.getModifierState("AltGraph") || (!event.ctrlKey && /^[^\p{ASCII}]$/u.test(event.key));
  return event.metaKey || ((event.ctrlKey || event.altKey) && !isTyped);
}

document.addEventListener("keydown", (event) => {
  const target = /** @type {Element} */ (event.target);
  if (!open || open.game.won || isDialogOpen() || isShortcut(event) || event.isComposing) return;
  if (target.matches("#date, select") && !/^\p{L}$/u.test(event.key)) return;
  if (open.view.press(event, target.matches("a, button"))) event.preventDefault();
});

// After a click or a tap, Enter must play a move rather than press that button again.
byId("app").addEventListener("click", ({ target, detail }) => {
  if (detail && /** @type {Element} */ (target).closest("button, a")) {
    if (isDialogOpen()) byId("dialog").addEventListener("close", focusBoard, { once: true });
    else focusBoard();
  }
});
new ResizeObserver(() => open?.view.draw()).observe(board);
