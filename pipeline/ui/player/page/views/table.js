// The open puzzle: its board, its controls and its result.

import { gradeOf, resultText } from "../client/index.js";
import { pause, Stopwatch } from "../clock.js";
import { button, byId, classes, fill, make } from "../dom.js";
import { isFramed, mayTakeFocus, tellHost } from "../frame.js";
import { KINDS } from "../kinds/index.js";
import { noteOpened, notePlayed } from "../state/bookmarks.js";
import { putSave, save, saveSeconds } from "../state/saves.js";
import { nameOf, phrased, t } from "../text.js";
import { choices, closeDialog, isDialogOpen, openDialog } from "./dialog.js";
import { fitFrame } from "./fitting.js";
import { drawProgress } from "./header.js";
import { offerToSend, protectProgress, tellIfUnsaved } from "./offers.js";
import { isForField, isShortcut, onSinglePress } from "./presses.js";
import { reportLink } from "./report.js";
import { resultParts } from "./result.js";
import { reviewerExtras } from "./reviewer.js";
import { showRulesOnce } from "./rules.js";

/** @import { Game, Message } from "../client/index.js" */
/** @import { Packs } from "../packs.js" */
/** @import { Place } from "../places.js" */
/** @typedef {{ command?: string, resultsUrl?: string, reportUrl?: string }} Settings `command` is the preview's. */
/** @typedef {(move: () => Message | undefined) => void} Act Makes a move, saves it and draws it. */
/** @typedef {{ key: string, target?: EventTarget | null, isLate?: boolean }} Press A late one came before the puzzle. */
/**
 * @typedef {object} View
 * @property {HTMLElement} element
 * @property {HTMLElement[]} keys The rows of its keyboard, if it has one.
 * @property {number} height What the board would like, in pixels.
 * @property {() => (Node | "" | false | undefined)[]} notes What stands under the puzzle's name.
 * @property {() => void} draw
 * @property {(press: Press, isOnControl: boolean) => boolean} press Whether it used the key.
 */

const CLUE_PATIENCE_MS = 5000;
const board = byId("board");
const stopwatch = new Stopwatch();
/** @type {{ game: Game, view: View, draw: () => void } | null} */
let open = null;
/** @type {{ keys: string[] | null } | null} While a puzzle loads: the keys kept for it, if any are. */
let loading = null;

export const openGame = () => open?.game;
export const isLoading = () => loading !== null;
export const redraw = () => open?.draw();

/** While a puzzle loads, the board refuses the focus. It takes it later, unless a button still has it. */
function focusBoard() {
  if (!mayTakeFocus()) return;
  if (loading) /** @type {HTMLElement | null} */ (document.activeElement)?.blur();
  board.focus({ preventScroll: true });
}

/**
 * @param {string | (string | Node)[]} text
 * @param {string} tone
 */
function say(text, tone = "") {
  fill(byId("message"), make("span", { class: tone }, ...[text].flat())); // A new node, so that a repeat is announced too.
}

/** Adds the time since the last call to the open game. Call it whenever a game comes into or goes out of view. */
function keepTime() {
  const game = open?.game;
  const seconds = stopwatch.lap(Boolean(game) && !loading && !document.hidden && !isDialogOpen());
  if (game?.seconds === undefined || game.result) return;
  game.seconds += seconds;
}

/** @param {typeof loading} state */
function setLoading(state) {
  loading = state;
  keepTime();
  byId("loading").hidden = !state;
  for (const id of ["play", "notice"]) byId(id).inert = Boolean(state);
  byId("play").setAttribute("aria-busy", String(Boolean(state)));
}

/** Until the next puzzle or notice is shown, the old one takes no input. */
export function showLoading({ keepsKeys = false } = {}) {
  setLoading(keepsKeys ? { keys: [] } : (loading ?? { keys: null }));
}

/** Saves the open game's time so far. */
function saveTime() {
  keepTime();
  if (open) saveSeconds(open.game);
}

/**
 * @param {Place} place
 * @param {Game} game
 * @param {View} view
 */
function about({ title }, game, view) {
  const { theme, par } = game.puzzle;
  const themes = [...new Set([title, theme])].filter(Boolean).join(" · ");
  const notes = view.notes().filter(Boolean);
  const parText = t("par", { score: t(`${game.seat.kind}.score`, { count: par }) });
  return [
    themes && make("p", { id: "theme" }, themes),
    make("h2", { id: "name" }, nameOf(game), " ", make("span", {}, parText)),
    notes.length > 0 && make("p", { class: "notes" }, ...notes),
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
 * What the hints have given, in a place that no message takes.
 * @param {Game} game
 */
function drawHints(game) {
  const parts = game.shownHints.flatMap((message, turn) => [...(turn ? ["\u00a0· "] : []), ...phrased(message)]);
  const line = make("span", {}, ...parts);
  // Drawing the same again would announce it at every key.
  if (line.textContent !== byId("clue").textContent) fill(byId("clue"), parts.length > 0 && line);
}

/**
 * @param {Place} place
 * @param {Game} game
 * @param {() => void} playAgain
 */
function drawResult(place, game, playAgain) {
  const { cheer, choices } = resultParts(place, game, say, playAgain);
  const replay = game.isReplay ? ` ${t("result.replay")} ${resultText(t, game)}` : "";
  fill(byId("cheer"), ...cheer);
  fill(byId("result"), ...choices);
  say(resultText(t, game, game.outcome) + replay, classes({ good: !game.revealed }));
}

/**
 * @param {Place} place
 * @param {Game} game
 * @param {View} view
 */
function drawBoard(place, game, view) {
  const { won } = game;
  byId("play").className = won ? `won ${gradeOf(game, game.outcome)}` : "";
  byId("cheer").hidden = byId("result").hidden = !won;
  byId("actions").hidden = won;
  byId("keys").hidden = won || !view.keys.length;
  fill(byId("about"), ...about(place, game, view));
  for (const [id, isOff] of Object.entries({ undo: !game.canUndo, clear: game.isBlank })) {
    byId(id).setAttribute("aria-disabled", String(isOff)); // Unlike `disabled`, this keeps the focus.
  }
  drawHints(game);
  view.draw();
}

/**
 * Gives a hint once the clues are there. Where they cannot be had, the first press only says so.
 * @param {Game} game
 * @param {() => Promise<boolean>} loadClues
 * @param {Act} act
 */
function hinter(game, loadClues, act) {
  let isWarned = false;
  return async () => {
    const askedAt = String(game.moves);
    if (!game.hasClues) {
      // A second press while the clues load must not spend a second hint.
      if (byId("hint").ariaBusy) return;
      byId("hint").ariaBusy = "true";
      say(t("loading"), "faint");
      await Promise.race([loadClues(), pause(CLUE_PATIENCE_MS)]);
      byId("hint").ariaBusy = null;
    }
    if (String(game.moves) !== askedAt) return; // The player got on without it.
    act(() => (game.hasClues || isWarned ? game.hint() : { key: "hint.noClues", bad: true }));
    isWarned ||= !game.hasClues;
    focusBoard(); // So that Enter plays the hint.
  };
}

/**
 * @param {() => Place} where The place as it now is. A reissue of its other puzzles changes it.
 * @param {Game} game
 * @param {Packs} packs
 * @param {Settings} settings
 */
export function showGame(where, game, packs, { command, resultsUrl, reportUrl }) {
  const isOpen = () => open?.view === view && !loading;
  const wayToReport = (/** @type {Message} */ { unknownWord }) =>
    reportUrl && unknownWord ? [" ", reportLink(reportUrl, unknownWord, game.seat)] : [];
  const draw = (/** @type {Message | void} */ message) => {
    drawBoard(where(), game, view);
    if (game.won) drawResult(where(), game, playAgain);
    else if (message) say([...phrased(message), ...wayToReport(message)], classes({ bad: message.bad }));
    else say(game.isBlank && !game.shownHints.length ? t(`${game.seat.kind}.goal`) : "", "faint");
    fitFrame(view.height);
  };
  /** @type {Act} */
  const change = (move) => {
    if (!isOpen()) return;
    const { result } = game;
    keepTime();
    game.began ??= where().openedOn;
    const message = move();
    save(game);
    notePlayed(game);
    tellIfUnsaved();
    draw(message);
    if (game.won) focusBoard();
    if (Boolean(result) === Boolean(game.result)) return;
    drawProgress(where(), game);
    tellHost("result", { id: game.puzzle.id, slot: game.seat.slot, ...game.facts, ...game.result });
    offerToSend(resultsUrl);
    if (game.result?.solved && !command) protectProgress(game.seat.edition);
  };
  /** @type {Act} */
  const act = (move) => game.won || change(move);
  const view = KINDS[game.seat.kind].view(game, act);
  const loadClues = () => packs.giveClues(where().index, game);
  const playAgain = () => {
    change(() => game.playAgain());
    focusBoard();
  };

  byId("undo").onclick = () => game.canUndo && act(() => game.undo());
  byId("clear").onclick = () => game.isBlank || act(() => game.clear());
  byId("reveal").onclick = () => askToReveal(() => act(() => game.reveal()));
  onSinglePress(byId("hint"), hinter(game, loadClues, act));
  const reset = () => {
    putSave(game.puzzle.id, null);
    game.restore(null);
    drawProgress(where(), game);
    redraw();
  };

  saveTime();
  noteOpened(game);
  const lateKeys = loading?.keys ?? [];
  open = { game, view, draw };
  setLoading(null);
  fill(byId("review"), ...(command ? reviewerExtras(game, command, reset, say) : []));
  byId("review").hidden = !command;
  byId("notice").hidden = true;
  byId("play").hidden = false;
  fill(byId("keys"), ...view.keys);
  fill(board, view.element);
  drawProgress(where(), game);
  redraw();
  if (!document.activeElement?.matches("input, select, header button")) focusBoard();
  for (const key of lateKeys) view.press({ key, isLate: true }, false);
  if (!isFramed) showRulesOnce(game);
  tellIfUnsaved();
  loadClues().then(() => isOpen() && drawBoard(where(), game, view));
}

/**
 * A message in place of a puzzle, with the ways on.
 * @param {string} text
 * @param {(Node | false | undefined)[]} ways
 */
export function showNotice(text, ...ways) {
  saveTime();
  open = null;
  setLoading(null);
  byId("play").hidden = byId("review").hidden = true;
  const [notice, content] = [byId("notice"), [make("p", { role: "alert" }, text), choices(...ways)]];
  // The page keeps trying behind a notice. Drawing the same again would announce it, and lose the focus.
  const isSame = !notice.hidden && notice.innerHTML === content.map(({ outerHTML }) => outerHTML).join("");
  notice.hidden = false;
  fill(board);
  if (!isSame) fill(notice, ...content);
  fitFrame();
}

document.addEventListener("keydown", (event) => {
  const target = /** @type {Element} */ (event.target);
  if (isDialogOpen() || isShortcut(event) || event.isComposing) return;
  if (isForField(target, event.key)) return;
  if (loading) loading.keys?.push(event.key);
  else if (open && !open.game.won && open.view.press(event, target.matches("a, button"))) event.preventDefault();
});

// After a click or a tap, Enter must play a move rather than press that button again.
byId("app").addEventListener("click", ({ target, detail }) => {
  if (detail && /** @type {Element} */ (target).closest("button, a")) {
    if (isDialogOpen()) byId("dialog").addEventListener("close", focusBoard, { once: true });
    else focusBoard();
  }
});

document.addEventListener("visibilitychange", saveTime);
addEventListener("pagehide", saveTime);
for (const type of ["open", "close"]) byId("dialog").addEventListener(type, keepTime);

// The styles size the tiles from these. Container units would do, but older browsers lack them.
new ResizeObserver(() => {
  board.style.setProperty("--width", `${board.clientWidth}px`);
  board.style.setProperty("--height", `${board.clientHeight}px`);
  open?.view.draw();
}).observe(board);
