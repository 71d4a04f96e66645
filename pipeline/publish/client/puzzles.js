// The rules of both games, for packs of format 1. No dependencies: copy this file into a game.
// The types and what each function returns are in puzzles.d.ts. MIT licence.

export function normalize(typed, letters = "") {
  // An alphabet with a dotless ı keeps I for it, as Turkish does.
  const composed = typed.trim().normalize("NFC").replaceAll("İ", "i");
  return (letters.includes("ı") ? composed.replaceAll("I", "ı") : composed).toLowerCase().normalize("NFC");
}

export function localDate(now = new Date()) {
  const two = (number) => String(number).padStart(2, "0");
  return `${now.getFullYear()}-${two(now.getMonth() + 1)}-${two(now.getDate())}`;
}

export async function fetchJson(url) {
  const response = await fetch(url);
  const { ok, status } = response;
  if (!ok) throw Object.assign(new Error(`${url} answered ${status}`), { status });
  return response.json();
}

export function makeLexicon({ accepted, familiar, hidden }, barred = []) {
  return {
    accepted: new Set(accepted),
    familiar: new Set(familiar),
    hidden: new Set(hidden),
    barred: new Set(barred),
    letters: [...new Set(accepted.join(""))],
  };
}

export class MissingPackError extends Error {
  name = "MissingPackError";
}

// For a file that they lack, some hosts answer 403, and some send a page of HTML, which is no JSON.
const meansMissing = (error) =>
  [403, 404, 410].includes(error?.status) || error?.code === "ENOENT" || error?.name === "SyntaxError";

async function loadPack(folder, name, load) {
  let pack, cause;
  try {
    pack = await load(`${folder}/${name}.json`);
  } catch (error) {
    if (!meansMissing(error)) throw error;
    cause = error;
  }
  if (!pack?.format) throw new MissingPackError(`There are no puzzles for ${name} in ${folder}`, { cause });
  if (pack.format !== 1) throw new Error(`Pack format ${pack.format} needs a newer puzzles.js`);
  const files = [...new Set(pack.ladders.map((ladder) => ladder.lexicon))];
  const loaded = files.map(async (file) => {
    const barred = pack.ladders.flatMap((ladder) => (ladder.lexicon === file && ladder.barred) || []);
    return [file, makeLexicon(await load(`${folder}/${file}`), barred)];
  });
  return { ...pack, lexicons: Object.fromEntries(await Promise.all(loaded)) };
}

export function loadDay(folder, date = localDate(), load = fetchJson) {
  return loadPack(folder, date, load);
}

export function loadPractice(folder, load = fetchJson) {
  return loadPack(folder, "practice", load);
}

async function loadByWord(folder, file, load) {
  return new Map(Object.entries(file ? await load(`${folder}/${file}`) : {}));
}

export function loadClues(folder, index, length, load = fetchJson) {
  return loadByWord(folder, index.clues?.[length], load);
}

export function loadMoreClues(folder, index, length, load = fetchJson) {
  return loadByWord(folder, index.more_clues?.[length], load);
}

const FIRST_LIVELY_LEVEL = 4;

// Paper makes the same choice in Python, so a change here must be made there too.
export function clueFor(puzzle, word, clues, moreClues) {
  const plain = clues.get(word);
  if (!Array.isArray(puzzle.solution)) return plain;
  const listed = moreClues?.get(word) ?? [];
  const turn = puzzle.id.split("").reduce((sum, unit) => sum + unit.charCodeAt(0), 0) % (listed.length || 1);
  const more = [...listed.slice(turn), ...listed.slice(0, turn)];
  const options = (puzzle.level >= FIRST_LIVELY_LEVEL ? [...more, plain] : [plain, ...more]).filter(Boolean);
  const isOtherRung = (run) => run !== word && puzzle.solution.includes(run);
  const spoils = (clue) => clue.match(/\p{L}+/gu)?.some((run) => isOtherRung(run.toLowerCase()));
  return options.find((clue) => !spoils(clue)) ?? options[0];
}

export function checkLadderMove(lexicon, from, typed) {
  const word = normalize(typed, lexicon.letters);
  const [before, after] = [[...from], [...word]];
  let reason = null;
  if (before.length !== after.length) reason = "wrong-length";
  else if (after.filter((letter, i) => letter !== before[i]).length !== 1) reason = "not-one-letter";
  else if (lexicon.barred.has(word)) reason = "barred";
  else if (!lexicon.accepted.has(word)) reason = "not-a-word";
  return { ok: reason === null, word, reason };
}

function patternsOf(word) {
  let at = 0;
  return Array.from(word, (letter) => {
    at += letter.length;
    return `${word.slice(0, at - letter.length)}_${word.slice(at)}`;
  });
}

const graphs = new WeakMap(); // For each lexicon, the words that fit each pattern such as c_t.

function graphOf(lexicon) {
  if (!graphs.has(lexicon)) {
    const fitting = new Map();
    for (const word of lexicon.accepted) {
      for (const pattern of patternsOf(word))
        (fitting.get(pattern) ?? fitting.set(pattern, []).get(pattern)).push(word);
    }
    graphs.set(lexicon, { fitting, near: new Map() });
  }
  return graphs.get(lexicon);
}

function neighbours(lexicon, word) {
  const { fitting, near } = graphOf(lexicon);
  if (!near.has(word)) {
    const alike = patternsOf(word).flatMap((pattern) => fitting.get(pattern) ?? []);
    near.set(
      word,
      alike.filter((other) => other !== word),
    );
  }
  return near.get(word);
}

export function ladderHint(lexicon, current, end) {
  // Spreads from the end. Each word keeps the first of its next words in code point order.
  const found = new Map([[end, { next: null, remaining: 0 }]]);
  for (const [word, here] of found) {
    if (word === current) return here;
    for (const other of neighbours(lexicon, word)) {
      if (!lexicon.familiar.has(other) && other !== current) continue;
      const there = found.get(other);
      if (!there) found.set(other, { next: word, remaining: here.remaining + 1 });
      else if (there.remaining === here.remaining + 1 && word < there.next) there.next = word;
    }
  }
  return { next: null, remaining: null };
}

export function isGoal(grid, start, cell) {
  const last = [grid.rows.length - 1, [...grid.rows[0]].length - 1];
  return [0, 1].some(
    (axis) => (start[axis] === 0 || start[axis] === last[axis]) && cell[axis] === last[axis] - start[axis],
  );
}

function pathFault(grid, cells) {
  const [height, width] = [grid.rows.length, [...grid.rows[0]].length];
  const inside = (index, size) => Number.isInteger(index) && index >= 0 && index < size;
  const apart = ([r1, c1], [r2, c2]) => Math.abs(r1 - r2) + Math.abs(c1 - c2);
  if (!cells.every(([row, column]) => inside(row, height) && inside(column, width))) return "outside";
  if (cells.length && ![0, height - 1].includes(cells[0][0]) && ![0, width - 1].includes(cells[0][1])) {
    return "not-an-edge";
  }
  if (new Set(cells.map(String)).size < cells.length) return "cell-twice";
  if (cells.some((cell, i) => i > 0 && apart(cell, cells[i - 1]) !== 1)) return "not-adjacent";
  return null;
}

/** The fewest words that spell exactly these letters, or null. */
function split(letters, words) {
  const best = [[]];
  for (let end = 1; end <= letters.length; end++) {
    for (let start = 0; start < end; start++) {
      const word = letters.slice(start, end).join("");
      if (best[start] && words.includes(word) && !(best[end]?.length <= best[start].length + 1)) {
        best[end] = [...best[start], word];
      }
    }
  }
  return best[letters.length] ?? null;
}

export function checkGridPath(grid, cells) {
  const reason = pathFault(grid, cells);
  if (reason) return { ok: false, reason, won: false, crossed: false, words: null };
  const words = split(
    cells.map(([row, column]) => [...grid.rows[row]][column]),
    grid.words,
  );
  const crossed = cells.some((cell) => isGoal(grid, cells[0], cell));
  return { ok: true, reason, won: crossed && words !== null, crossed, words };
}

export function gridHint(grid, cells) {
  const answer = grid.solution.cells;
  let keep = 0;
  while (keep < cells.length && String(cells[keep]) === String(answer[keep])) keep++;
  return { keep, next: answer[keep] ?? null };
}
