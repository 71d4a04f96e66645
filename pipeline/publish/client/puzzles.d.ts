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
  /** How the two ends belong together. */
  link?: "opposite" | "compound" | "related";
  /** Why they do, in a few words. Show it as text, once the ladder is finished. */
  why?: string;
  /** Real words that this puzzle refuses. Its lexicon lacks them. */
  barred?: string[];
  /** The part of `barred` that is vulgar. Never display it. */
  barred_hidden?: string[];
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
  barred: Set<string>;
  letters: string[];
}

/** Undated puzzles, with the lexicons of their ladders. */
export interface Practice {
  format: 1;
  language: string;
  ladders: Ladder[];
  grids: Grid[];
  lexicons: Record<string, Lexicon>;
}

export interface Day extends Practice {
  date: string;
  number: number;
  revision: number;
  /** An editor's text. Show it as text, never as HTML. */
  title?: string;
}

/** An edition's index.json. */
export interface Index {
  format: 1;
  language: string;
  /** The root language's code, such as "nb" for the edition "nb-barn". Fall back to `language`. */
  locale?: string;
  name: string;
  alphabet: string;
  first_number?: number;
  licence?: string;
  credits: { credit: string; licence: string; licence_text?: string }[];
  days: { date: string; file: string; sha256: string }[];
  practice?: { file: string; sha256: string };
  /** By word length, the path of the file with the clues. */
  clues?: Record<string, string>;
  /** By word length, the path of the file with each word's further clues. */
  more_clues?: Record<string, string>;
}

/** What a player typed, as the packs spell it: trimmed, lower case, NFC. Turkish needs `letters`. */
export function normalize(typed: string, letters?: string | string[]): string;

/** The player's local day, as YYYY-MM-DD. */
export function localDate(now?: Date): string;

/** The loader that is used where none is given. Its error has the `status` that the host answered. */
export function fetchJson(url: string): Promise<unknown>;

/** A lexicon file's content, ready for look-ups. `barred` is the ladder's field of that name. */
export function makeLexicon(
  file: { accepted: string[]; familiar: string[]; hidden: string[] },
  barred?: string[],
): Lexicon;

/** What `loadDay` and `loadPractice` throw where the host has no such pack. */
export class MissingPackError extends Error {}

/** A day and its lexicons from a language's folder, such as "packs/en". `load` replaces fetch. */
export function loadDay(folder: string, date?: string, load?: (url: string) => Promise<unknown>): Promise<Day>;

/** The practice set and its lexicons. There is one if the index has `practice`. */
export function loadPractice(folder: string, load?: (url: string) => Promise<unknown>): Promise<Practice>;

/** The clues for the words of one length. A word may have none. Show them as text, never as HTML. */
export function loadClues(
  folder: string,
  index: Index,
  length: number,
  load?: (url: string) => Promise<unknown>,
): Promise<Map<string, string>>;

/** The further, livelier clues for the words of one length. Most words have none. */
export function loadMoreClues(
  folder: string,
  index: Index,
  length: number,
  load?: (url: string) => Promise<unknown>,
): Promise<Map<string, string[]>>;

/**
 * The clue that a word has in this puzzle, as on paper. A ladder of level 4 or more prefers a further
 * clue, and any ladder avoids one that holds another of its words. A grid takes the plain clue.
 */
export function clueFor(
  puzzle: Ladder | Grid,
  word: string,
  clues: Map<string, string>,
  moreClues?: Map<string, string[]>,
): string | undefined;

/** Whether the typed word may follow `from`. `word` is its normal spelling. */
export function checkLadderMove(
  lexicon: Lexicon,
  from: string,
  typed: string,
): { ok: boolean; word: string; reason: "wrong-length" | "not-one-letter" | "barred" | "not-a-word" | null };

/**
 * The next word on the shortest way of familiar words, and that way's steps from `current`. Both are
 * null where there is none: tell the player to step back.
 */
export function ladderHint(
  lexicon: Lexicon,
  current: string,
  end: string,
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
