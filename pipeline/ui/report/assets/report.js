// The pages' few conveniences: copying a command, printing, showing clues and looking for a word.

async function copy(button) {
  try {
    await navigator.clipboard.writeText(button.dataset.copy);
    button.textContent = "Copied";
  } catch {
    prompt("Copy this command:", button.dataset.copy);
  }
}

document.addEventListener("click", ({ target }) => {
  if (target.matches("[data-copy]")) copy(target);
  if (target.matches("[data-print]")) print();
});

function element(name, properties, ...children) {
  const made = Object.assign(document.createElement(name), properties);
  made.append(...children);
  return made;
}

function listing(title, puzzles) {
  const rows = puzzles.map(([date, slot, href, solution]) =>
    element("li", {}, element("a", { href }, `${date} ${slot}`), `: ${solution.replaceAll(" ", " → ")}`),
  );
  return [element("h3", {}, `${title}: ${rows.length || "none"}`), element("ul", {}, ...rows)];
}

function startSearch(found) {
  const puzzles = JSON.parse(document.getElementById("index").textContent);
  const field = document.querySelector("[type=search]");
  const search = () => {
    const word = field.value.trim().toLocaleLowerCase(found.dataset.locale).normalize();
    const has = (words) => ` ${words} `.includes(` ${word} `);
    const shown = puzzles.filter(([, , , solution]) => has(solution));
    const traced = puzzles.filter(([, , , solution, words]) => !has(solution) && has(words));
    found.hidden = !word;
    if (!word) return;
    found.replaceChildren(
      ...listing(`Solutions that show “${word}”`, shown),
      ...listing("Other grids in which it can be traced", traced),
    );
  };
  field.value = new URLSearchParams(location.search).get("word") ?? "";
  field.addEventListener("input", search);
  // After Back, the browser puts the typed word in again, later than this and with no input event.
  addEventListener("pageshow", () => setTimeout(search));
  search();
}

function startSwitch(box) {
  const showClues = () => {
    for (const clues of document.querySelectorAll(".clues")) clues.open = box.checked;
  };
  box.checked = localStorage.getItem(box.id) === "true";
  box.addEventListener("change", () => {
    showClues();
    localStorage.setItem(box.id, box.checked);
  });
  showClues();
}

const found = document.getElementById("found");
if (found) startSearch(found);
const clueSwitch = document.getElementById("all-clues");
if (clueSwitch) startSwitch(clueSwitch);
