// Opens links and forms in a panel beside the page, and redraws the page in place after an edit.
// Every answer is a whole page from the server; this script only moves its <main>.

const POLL_MS = 400;
const NO_ANSWER = "The desk does not answer. Start it again with `puzzles desk`, then reload.";
const [panel, sheet, toast] = ["panel", "sheet", "toast"].map((id) => document.getElementById(id));
const allClues = document.getElementById("all-clues");
const trail = []; // The panel's earlier pages, with all that was typed in them.
let isBusy = false;
let hasTyped = false; // Then neither Escape nor a stray click beside the panel closes it.

const pageMain = () => document.querySelector("body > main");

function message(text) {
  const main = document.createElement("main");
  const warning = Object.assign(document.createElement("p"), { className: "warning" });
  warning.role = "alert";
  warning.append(text);
  main.append(warning);
  return main;
}

async function fetchMain(address, options) {
  const text = await (await fetch(address, options)).text();
  const page = new DOMParser().parseFromString(text, "text/html");
  for (const clues of page.querySelectorAll(".clues")) clues.open = allClues?.checked;
  return page.querySelector("main") ?? message(text);
}

function say(text) {
  for (const each of document.querySelectorAll(".working")) each.textContent = text;
}

async function sayProgress() {
  const stages = await fetch("/progress").then(
    (answer) => answer.json(),
    () => ({}),
  );
  const [stage] = Object.values(stages);
  if (isBusy) say(stage ? `Working: ${stage}…` : "Working…");
}

/** Does one thing at a time, so a double click makes one edit. */
async function busy(work) {
  if (isBusy) return;
  isBusy = true;
  document.body.ariaBusy = "true";
  say("Working…");
  const timer = setInterval(sayProgress, POLL_MS);
  try {
    await work();
  } catch {
    show(message(NO_ANSWER));
  } finally {
    clearInterval(timer);
    isBusy = false;
    document.body.ariaBusy = "false";
    say("");
  }
}

/** Draws the page anew, with what was in view still in its place. */
async function redraw() {
  const [old, fresh] = [pageMain(), await fetchMain(location.href)];
  const top = (element) => element.getBoundingClientRect().top;
  const anchor = [...old.querySelectorAll(".day")].find((day) => top(day) >= 0);
  const [anchorTop, scrolled] = [anchor && top(anchor), scrollY];
  const focused = document.activeElement.closest("main [id]")?.id;
  for (const card of fresh.querySelectorAll(".card[id]")) {
    const before = document.getElementById(card.id)?.dataset.puzzle;
    card.classList.toggle("fresh", before !== card.dataset.puzzle);
  }
  old.replaceWith(fresh);
  const moved = anchor && document.getElementById(anchor.id);
  scrollTo(0, moved && scrolled ? scrollY + top(moved) - anchorTop : scrolled);
  if (focused && !panel.open) {
    const control = document.getElementById(focused)?.querySelector(".tools :is(a, button)");
    control?.focus({ preventScroll: true });
  }
}

function place(main, scrolled) {
  sheet.replaceChildren(main);
  panel.querySelector("[data-back]").hidden = !trail.length;
  if (!panel.open) panel.showModal();
  sheet.scrollTop = scrolled;
  main.tabIndex = -1;
  (main.querySelector("[autofocus]") ?? main).focus({ preventScroll: true });
}

/** `isSame` says that it is the panel's page again, such as with other search results. */
function show(main, isSame = false) {
  if (!panel.open) trail.length = 0;
  else if (!isSame) trail.push([sheet.firstChild, sheet.scrollTop]);
  place(main, isSame ? sheet.scrollTop : 0);
}

async function open(address, options, isSame) {
  const main = await fetchMain(address, options);
  const done = main.querySelector("[data-done]");
  if (done) {
    panel.close();
    await redraw();
    toast.replaceChildren(done);
    toast.hidden = false;
    return;
  }
  const [now, read] = [main.dataset.version, pageMain().dataset.version];
  if (now && read && now !== read) await redraw();
  show(main, isSame);
}

document.addEventListener("click", (event) => {
  const { target } = event;
  const link = target.closest("a");
  if (event.ctrlKey || event.metaKey || event.shiftKey) return;
  if (link?.matches("[data-panel]")) {
    event.preventDefault();
    busy(() => open(link.href));
  } else if (link || (target === panel && !hasTyped) || target.matches("[data-close]")) panel.close();
  else if (target.matches("[data-back]")) place(...trail.pop());
  else if (target.matches("[data-dismiss]")) toast.hidden = true;
});

document.addEventListener("submit", (event) => {
  const form = event.target;
  event.preventDefault();
  const body = new URLSearchParams(new FormData(form, event.submitter));
  if (form.method === "post") busy(() => open(form.action, { method: "POST", body }));
  else busy(() => open(`${form.action}?${body}`, {}, form.dataset.panel === "same"));
});

panel.addEventListener("input", () => {
  hasTyped = true;
});

// Not the dialog's "cancel" event, which a second Escape overrides.
document.addEventListener("keydown", (event) => {
  if (event.key !== "Escape" || !hasTyped || !panel.open) return;
  event.preventDefault();
  say("Close discards what you typed.");
});

panel.addEventListener("close", () => {
  hasTyped = false;
  if (!isBusy) say("");
  if (!panel.open) sheet.replaceChildren();
});
