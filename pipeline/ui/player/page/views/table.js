// The open puzzle: its board, its controls and its result.

import { pause, Stopwatch } from "../clock.js";
import { button, byId, classes, fill, make } from "../dom.js";
import { nameOf } from "../games.js";
import { KINDS } from "../kinds/index.js";
import { consent, sendPlays, setConsent } from "../state/record.js";
import { putSave, save, saveSeconds } from "../state/saves.js";
import { canSave, recall, remember, SHARED } from "../storage.js";
import { phrased, t } from "../text.js";
import { showBanner } from "./banners.js";
import { choices, closeDialog, isDialogOpen, openDialog } from "./dialog.js";
import { drawProgress } from "./header.js";
import { resultCard, resultText } from "./result.js";
import { reviewerExtras } from "./reviewer.js";
import { showRules } from "./rules.js";

/** @import { Game } from "../kinds/index.js" */
/** @import { Packs } from "../packs.js" */
/** @import { Place } from "../places.js" */
/** @import { Message } from "../text.js" */
/** @typedef {{ command?: string, resultsUrl?: string }} Settings Only the preview has a `command`. */
/** @typedef {(move: () => Message | undefined) => void} Act Makes a move, unless the game is won. */
/** @typedef {{ key: string, target?: EventTarget | null, isLate?: boolean }} Press A late one came before the puzzle. */
/**
 * @typedef {object} View
 * @property {HTMLElement} element
 * @property {HTMLElement[]} keys The rows of its keyboard, if it has one.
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
let isToldUnsaved = false;

export const openGame = () => open?.game;
export const isLoading = () => loading !== null;
export const redraw = () => open?.draw();

/** While a puzzle loads, the board refuses the focus. It takes it later, unless a button still has it. */
function focusBoard() {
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

/** @param {string | undefined} url */
function offerToSend(url) {
  const answer = (/** @type {boolean} */ isGiven) => () => {
    setConsent(isGiven);
    sendPlays(url);
  };
  if (url && consent() === null) showBanner("consent", { "consent.no": answer(false), "consent.yes": answer(true) });
  sendPlays(url);
}

function tellIfUnsaved() {
  if (canSave() || isToldUnsaved) return;
  isToldUnsaved = true;
  showBanner("unsaved", { close() {} });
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
 * @param {View} view
 * @param {Message} [message]
 */
function drawGame(place, game, view, message) {
  const { won } = game;
  const cannotGoBack = won || game.isBlank;
  byId("play").classList.toggle("won", won);
  byId("keys").classList.toggle("away", won);
  byId("result").hidden = byId("again").hidden = !won;
  byId("reveal").hidden = won;
  fill(byId("about"), ...about(place, game, view));
  fill(byId("result"), ...(won ? resultCard(place, game, say) : []));
  for (const [id, isOff] of Object.entries({ undo: cannotGoBack, clear: cannotGoBack, hint: won })) {
    byId(id).setAttribute("aria-disabled", String(isOff)); // Unlike `disabled`, this keeps the focus.
  }
  const told = message ?? (won ? undefined : game.standingHint);
  const replay = game.isReplay ? ` ${t("result.replay")}` : "";
  if (won) say(resultText(game, game.outcome) + replay, classes({ good: !game.revealed }));
  else if (told) say(phrased(told), classes({ bad: told.bad }));
  else say(game.isBlank ? t(`${game.seat.kind}.goal`) : "", "faint");
  view.draw();
}

/**
 * @param {() => Place} where The place as it now is. A reissue of its other puzzles changes it.
 * @param {Game} game
 * @param {Packs} packs
 * @param {Settings} settings
 */
export function showGame(where, game, packs, { command, resultsUrl }) {
  const isOpen = () => open?.view === view && !loading;
  /** @type {Act} */
  const change = (move) => {
    if (!isOpen()) return;
    const { result } = game;
    keepTime();
    game.began ??= where().openedOn;
    const message = move();
    if (game.won) game.result ??= game.outcome;
    save(game);
    tellIfUnsaved();
    drawGame(where(), game, view, message);
    if (game.won) focusBoard();
    if (Boolean(result) === Boolean(game.result)) return;
    drawProgress(where(), game);
    offerToSend(resultsUrl);
  };
  /** @type {Act} */
  const act = (move) => game.won || change(move);
  const view = KINDS[game.seat.kind].view(game, act);
  const fetchClues = async () => {
    game.clues ??= await packs.clues(where().index, game.clueLengths).catch(() => null);
  };

  byId("undo").onclick = () => game.isBlank || act(() => game.undo());
  byId("clear").onclick = () => game.isBlank || act(() => game.clear());
  byId("again").onclick = () => change(() => game.playAgain());
  byId("reveal").onclick = () => game.won || askToReveal(() => act(() => game.reveal()));
  byId("hint").onclick = async () => {
    const askedAt = String(game.moves);
    if (!game.clues && !game.won) {
      // A second press while the clues load must not spend a second hint.
      if (byId("hint").ariaBusy) return;
      byId("hint").ariaBusy = "true";
      say(t("loading"), "faint");
      await Promise.race([fetchClues(), pause(CLUE_PATIENCE_MS)]);
      byId("hint").ariaBusy = null;
    }
    if (String(game.moves) !== askedAt) return; // The player got on without it.
    act(() => game.hint());
    focusBoard(); // So that Enter plays the hint.
  };
  const reset = () => {
    putSave(game.puzzle.id, null);
    game.restore(null);
    drawProgress(where(), game);
    redraw();
  };

  saveTime();
  const lateKeys = loading?.keys ?? [];
  open = { game, view, draw: () => drawGame(where(), game, view) };
  setLoading(null);
  fill(byId("review"), ...(command ? reviewerExtras(game, command, reset, say) : []));
  byId("review").hidden = !command;
  byId("notice").hidden = true;
  byId("play").hidden = false;
  fill(byId("keys"), ...view.keys);
  byId("keys").hidden = !view.keys.length;
  fill(board, view.element);
  drawProgress(where(), game);
  redraw();
  if (!document.activeElement?.matches("input, select, header button")) focusBoard();
  for (const key of lateKeys) view.press({ key, isLate: true }, false);
  // Whoever knows the rules on one site of an origin knows them on all.
  if (!recall(`rules:${game.seat.kind}`, SHARED)) showRules(game);
  remember(`rules:${game.seat.kind}`, true, SHARED);
  tellIfUnsaved();
  fetchClues().then(() => isOpen() && (game.won || game.hinted.size > 0) && redraw());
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
}

/**
 * Whether the key is the browser's. AltGr and a Mac's Option key type letters, so those are ours.
 * @param {KeyboardEvent} event
 */
function isShortcut(event) {
  const isTyped = event.getModifierState("AltGraph") || (!event.ctrlKey && /^[^\p{ASCII}]$/u.test(event.key));
  return event.metaKey || ((event.ctrlKey || event.altKey) && !isTyped);
}

/**
 * Whether the key is meant for a field of the header. Those keep the focus after a choice, and play must go on.
 * @param {Element} target
 * @param {string} key
 */
function isForField(target, key) {
  if (target.matches("select")) return !/^\S$/u.test(key);
  return target.matches("header input") && !/^\p{L}$/u.test(key);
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
