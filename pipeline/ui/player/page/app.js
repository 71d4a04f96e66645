import { byId, counted, make } from "./dom.js";
import { GridGame } from "./grid.js";
import { LadderGame } from "./ladder.js";
import { loadDay, localDate } from "./puzzles.js";

let dates = [];
let games = [];
let game = null;
let latestLoad = 0;

async function fetchJson(url) {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`${url} is missing`);
  return response.json();
}

function result() {
  if (game.revealed) return `This is par: ${counted(game.puzzle.par, game.unit)}.`;
  const over = game.score - game.puzzle.par;
  const hints = game.hints ? `, with ${counted(game.hints, "hint")}` : "";
  return `Solved in ${counted(game.score, game.unit)}: ${over ? `${over} over par` : "on par"}${hints}!`;
}

function show(message = "") {
  for (const [i, tab] of [...byId("tabs").children].entries()) {
    tab.ariaCurrent = String(games[i] === game);
    tab.classList.toggle("done", games[i].won && !games[i].revealed);
  }
  byId("theme").textContent = game.puzzle.theme ?? "";
  byId("goal").textContent = game.goal;
  byId("board").replaceChildren(game.draw());
  byId("board").classList.toggle("won", game.won);
  byId("message").textContent = game.won ? result() : message;
  byId("message").classList.toggle("won", game.won);
  byId("hint").disabled = byId("reveal").disabled = game.won;
  byId("keys").hidden = game.won || !game.keys.length;
  document.querySelector(".target")?.scrollIntoView({ block: "nearest" });
}

function press(key) {
  if (game && !game.won) show(game.key(key));
}

function choose(chosen) {
  game = chosen;
  const key = (name, label = name) =>
    make("button", { tabIndex: -1, className: name === label ? "" : "wide", onclick: () => press(name) }, label);
  byId("keys").replaceChildren(...game.keys.map((letter) => key(letter)), key("Backspace", "⌫"), key("Enter", "⏎"));
  show();
}

/** Opens the wanted date, or the nearest one that the language has. */
async function open(language, wanted) {
  const load = ++latestLoad;
  const index = await fetchJson(`packs/${language}/index.json`);
  const known = index.days.map((day) => day.date);
  const date = known.find((other) => other >= wanted) ?? known.at(-1);
  if (!date) throw new Error(`no day of ${language} is exported`);
  const day = await loadDay(`packs/${language}`, date, fetchJson);
  if (load !== latestLoad) return;
  dates = known;
  Object.assign(byId("date"), { min: dates[0], max: dates.at(-1) });
  if (byId("date").value !== date) byId("date").value = date;
  byId("language").value = byId("board").lang = language;
  byId("earlier").disabled = date === dates[0];
  byId("later").disabled = date === dates.at(-1);
  byId("number").textContent = `no. ${day.number}`;
  byId("credits").textContent = index.credits.map((c) => `${c.credit} (${c.licence})`).join(" ");
  history.replaceState(null, "", `#${language}/${date}`);
  games = [
    ...day.ladders.map((ladder) => new LadderGame(ladder, day.lexicons[ladder.lexicon], index.alphabet)),
    ...day.grids.map((grid) => new GridGame(grid)),
  ];
  const tab = (each) => make("button", { ariaLabel: each.name, onclick: () => choose(each) }, each.label);
  byId("tabs").replaceChildren(...games.map(tab));
  choose(games[0]);
}

function complain(error) {
  byId("message").textContent = `Cannot load the packs: ${error.message}.`;
}

const reopen = (date) => open(byId("language").value, date).catch(complain);
const cellAt = ({ clientX, clientY }) =>
  document.elementFromPoint(clientX, clientY)?.dataset.cell?.split(",").map(Number);

byId("language").onchange = () => reopen(byId("date").value);
byId("date").onchange = ({ target }) => target.value && target.validity.valid && reopen(target.value);
byId("earlier").onclick = () => reopen(dates[dates.indexOf(byId("date").value) - 1] ?? dates[0]);
byId("later").onclick = () => reopen(dates[dates.indexOf(byId("date").value) + 1] ?? dates.at(-1));
for (const action of ["undo", "hint", "reveal"]) byId(action).onclick = () => game && show(game[action]());

let held = null; // The cell under a pressed pointer.
byId("board").onpointerdown = (event) => {
  held = game.won ? null : cellAt(event);
  if (!held) return;
  // The tiles are drawn anew on each move, so the board itself must keep the pointer.
  byId("board").setPointerCapture(event.pointerId);
  document.activeElement.blur();
  show(game.pick(held));
};
byId("board").onpointermove = (event) => {
  const cell = held && !game.won && cellAt(event);
  if (cell && String(cell) !== String(held)) show(game.drag((held = cell)));
};
byId("board").onpointerup = byId("board").onpointercancel = () => (held = null);

// A clicked button gives up the focus, so that Enter plays a move rather than clicking it again.
document.addEventListener("click", ({ target, detail }) => detail && target.closest("button")?.blur());
document.addEventListener("keydown", (event) => {
  const { key, target } = event;
  if (event.ctrlKey || event.metaKey || target.matches("input, select")) return;
  if (target.matches("button") && ["Enter", " "].includes(key)) return;
  if (key.length === 1 || key.startsWith("Arrow") || ["Enter", "Backspace"].includes(key)) {
    event.preventDefault();
    target.blur();
    press(key);
  }
});

async function start() {
  const { languages } = await fetchJson("packs/languages.json");
  byId("language").replaceChildren(...languages.map((code) => make("option", { value: code }, code)));
  const [language, date] = location.hash.slice(1).split("/");
  await open(languages.includes(language) ? language : languages[0], date || localDate());
}

window.onhashchange = () => start().catch(complain);
start().catch(complain);
