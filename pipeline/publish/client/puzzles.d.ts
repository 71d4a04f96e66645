/** [row, column], from 0. */
export type Cell = [number, number];

export interface Puzzle {
  id: string;
  par: number;
  difficulty: number;
  obscurity: number;
  /** An editor's text. Show it as text, never as HTML. */
  theme?: string;
}

export interface Ladder extends Puzzle {
  level: number;
  start: string;
  end: string;
  solution: string[];
  /** Its key in `Day.lexicons`. */
  lexicon: string;
}

export interface Grid extends Puzzle {
  size: string;
  rows: string[];
  solution: { words: string[]; cells: Cell[] };
  /** For checking guesses, never for display. */
  words: string[];
}

export interface Lexicon {
  accepted: Set<string>;
  familiar: Set<string>;
  hidden: Set<string>;
  letters: string[];
}

export interface Day {
  format: 1;
  language: string;
  date: string;
  number: number;
  revision: number;
  ladders: Ladder[];
  grids: Grid[];
  lexicons: Record<string, Lexicon>;
}

/** What a player typed, as the packs spell it: trimmed, lower case, NFC. Turkish needs `letters`. */
export function normalize(typed: string, letters?: string | string[]): string;

/** The player's local day, as YYYY-MM-DD. */
export function localDate(now?: Date): string;

/** A lexicon file's content, ready for look-ups. */
export function makeLexicon(file: { accepted: string[]; familiar: string[]; hidden: string[] }): Lexicon;

/** A day and its lexicons from a language's folder, such as "packs/en". `load` replaces fetch. */
export function loadDay(folder: string, date?: string, load?: (url: string) => Promise<unknown>): Promise<Day>;

/** Whether the typed word may follow `from`. `word` is its normal spelling. */
export function checkLadderMove(
  lexicon: Lexicon,
  from: string,
  typed: string,
): { ok: boolean; word: string; reason: "wrong-length" | "not-one-letter" | "not-a-word" | null };

/**
 * The next word on the shortest way of familiar words, and that way's steps from `current`. Both are
 * null where there is none: tell the player to step back. `anyWord` allows unread, unfamiliar words.
 */
export function ladderHint(
  lexicon: Lexicon,
  current: string,
  end: string,
  options?: { anyWord?: boolean },
): { next: string | null; remaining: number | null };

/** Whether the cell lies on a side opposite the start. */
export function isGoal(grid: Grid, start: Cell, cell: Cell): boolean;

/** `ok`: the path is legal so far. `words`: what it spells, if it ends on a finished word. */
export function checkGridPath(
  grid: Grid,
  cells: Cell[],
): {
  ok: boolean;
  reason: "outside" | "not-an-edge" | "cell-twice" | "not-adjacent" | null;
  won: boolean;
  crossed: boolean;
  words: string[] | null;
};

/** How many of the player's cells lie on the way to par, and the cell to take after those. */
export function gridHint(grid: Grid, cells: Cell[]): { keep: number; next: Cell | null };
