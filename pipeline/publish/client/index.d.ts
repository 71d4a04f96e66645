import type { Cell, Day, Grid, Index, Ladder, Lexicon, Practice } from "./puzzles.js";

export * from "./puzzles.js";

/** Replaces fetch: gives the JSON at an address. */
export type Load = (url: string) => Promise<unknown>;

// Text

export type Values = Record<string, string | number>;

/** What a game has to say. A translator turns `key` and `values` into text. */
export interface Message {
  key: string;
  values?: Values;
  /** It is a refusal. */
  bad?: boolean;
  /** What the player tried, where the word list lacks it. */
  unknownWord?: string;
}

export type Translate = (key: string, values?: Values) => string;

/** `strings` is en.json or nb.json of this package, or your own with the same keys. */
export function translator(strings: Record<string, string | Record<string, string>>): Translate;

// Play

/** Stands in place of a date, for the practice set. */
export const PRACTICE: "practice";

/** Where a puzzle stands. */
export interface Seat {
  edition: string;
  /** A date, or PRACTICE. */
  date: string;
  /** The language of its words. */
  locale: string;
  /** "ladder" or "grid". */
  kind: string;
  /** Such as "grid-5x5". */
  level: string;
  /** Its name in commands and addresses, such as "grid-5x5-2" for the second of its level. */
  slot: string;
  /** Its place in its pack, from 1. In the practice set, that is its number in the book. */
  number: number;
  /** A few characters for a tab, such as "3" or "5×5". */
  label: string;
  /** Such as "Easy ladder". */
  name: Message;
}

/** How a puzzle was first finished. It never changes. */
export interface Result {
  /** False if the answer was revealed. */
  solved: boolean;
  /** Steps, or letters. A save of format 1 may lack it. */
  score?: number;
  hints: number;
}

/** The play of one puzzle. Each action returns what to tell the player, if anything. A won game ignores moves. */
export interface Game<Move = unknown, Its = Ladder | Grid> {
  readonly seat: Seat;
  readonly puzzle: Its;
  readonly moves: Move[];
  /** The moves of the way at par. */
  readonly answer: Move[];
  readonly score: number;
  /** The board is finished, by the player or by `reveal`. */
  readonly won: boolean;
  readonly revealed: boolean;
  readonly isBlank: boolean;
  /** Taking the puzzle away would interrupt the player. */
  readonly isUnderWay: boolean;
  /** The moves are those of `answer`. */
  readonly isOnAnswer: boolean;
  readonly isReplay: boolean;
  readonly canUndo: boolean;
  readonly hasClues: boolean;
  /** What the hints have given for where the player stands. Keep it in view, apart from the messages. */
  readonly shownHints: Message[];
  /** The board as it stands, which in a replay may differ from `result`. */
  readonly outcome: Result;
  result?: Result;
  /** The day on which the play began. The first move sets it, unless you have. */
  began?: string;
  /** The time on screen, which is yours to add to. A save of format 1 lacks it. */
  seconds?: number;
  /** What the statistics need to know of the puzzle. */
  readonly facts: Pick<Save, "edition" | "date" | "level" | "par">;
  /** To store as JSON under the puzzle's id, and to give to `restore`. */
  readonly progress: Save;
  restore(save: Save | null): void;
  /** Whether the clues could be had. Without them, hints begin with a letter. */
  loadClues(folder: string, index: Index, load?: Load): Promise<boolean>;
  clueOf(word: string): string | undefined;
  /** Takes the next step of a hint into `shownHints`. What has been given is never charged again. */
  hint(): Message | undefined;
  /** Takes back typed letters, or else a move, or else the last `clear`. */
  undo(): Message | undefined;
  clear(): Message | undefined;
  reveal(): undefined;
  playAgain(): undefined;
  /** In capitals, but with ß left as one letter. */
  upper(word: string): string;
}

export interface LadderGame extends Game<string, Ladder> {
  /** The start, and the words played. */
  readonly words: string[];
  readonly typed: string;
  readonly length: number;
  readonly alphabet: string[];
  /** Names the barred words and counts the hidden ones. Show it before play. */
  readonly barredNotice?: Message;
  /** Replaces `typed`. An accent that the alphabet lacks is dropped. */
  type(text: string): Message | undefined;
  erase(): Message | undefined;
  /** Plays `typed`. A refused word stays to be mended, until a letter is added to it. */
  submit(): Message | undefined;
}
export const LadderGame: new (seat: Seat, ladder: Ladder, lexicon: Lexicon, alphabet: string) => LadderGame;

export interface GridGame extends Game<Cell, Grid> {
  readonly letters: string[][];
  /** Where the keyboard stands. */
  readonly cursor: Cell;
  /** The cell that a hint points at. Picking it always leads back to the solution. */
  readonly pointedAt: Cell | null;
  /** The path as finished words and the letters after them. It `leadsOn` if those can begin a word. */
  readonly spelling: { words: string[]; rest: string; leadsOn: boolean };
  letterAt(cell: Cell): string;
  /** The cell's place in the path, or -1. */
  placeOf(cell: Cell): number;
  /** A drag reaches the cell: it extends the path, or takes back its last step. */
  reach(cell: Cell): Message | undefined;
  /** A tap: as `reach`, but any earlier cell of the path cuts it back to there. */
  pick(cell: Cell): Message | undefined;
  /** The Enter key: straight after a hint it plays that, and otherwise it is a tap. */
  enter(cell: Cell): Message | undefined;
  /** An arrow key, as rows down and columns right. */
  step(by: Cell): Message | undefined;
}
export const GridGame: new (seat: Seat, grid: Grid) => GridGame;

export function sameCell(one: Cell | null | undefined, other: Cell | null | undefined): boolean;

/** A fresh game for each puzzle. A day's ladders come first, and practice goes from easy to hard. */
export function gamesOf(pack: Practice & Partial<Day>, index: Index): Game[];

/** The games of a date, of PRACTICE or by default of today, with their clues. `folder` is such as "packs/en". */
export function loadGames(
  folder: string,
  date?: string,
  load?: Load,
): Promise<{ index: Index; pack: Practice & Partial<Day>; games: Game[] }>;

/** The language of an edition's words, as a tag. An edition's code need not be one. */
export function localeOf(index: Index): string;

// Results

/** "perfect" is at par with no hints, and "open" is not finished. */
export type Grade = "perfect" | "par" | "over" | "revealed" | "open";

export function gradeOf(game: Game, result?: Result): Grade;

/** Such as "Solved in 5 steps: 1 over par." */
export function resultText(t: Translate, game: Game, result?: Result): string;

/** Such as "7 of 8 solved · 2 over par · 1 hint". */
export function tallyText(t: Translate, games: Game[]): string;

export interface Sharing {
  title?: string;
  /** The day's number. */
  number?: number;
  url?: string;
  /** For a day's text only. */
  streak?: number;
}

/** A few lines that give no answer away, for one puzzle or for a day. */
export function shareText(t: Translate, game: Game, sharing?: Sharing): string;
export function dayShareText(t: Translate, games: Game[], sharing?: Sharing): string;

// Saves and statistics

export interface Save {
  moves: unknown[];
  hinted: string[];
  revealed: boolean;
  edition?: string;
  /** The puzzle's date, or PRACTICE. */
  date?: string;
  began?: string;
  level?: string;
  par?: number;
  seconds?: number;
  result?: Result;
  /** What the publisher was last sent of it. */
  sent?: string;
}

/** A save with every field of its proper type. What was stored may be damaged. */
export function asSave(stored: object): Save;

/** Whether anything is left of the play: a letter that was taken back makes none. */
export function isPlay(save: Save): boolean;

/** Of two wins the better, and of two open plays the longer. A tie keeps `own`. */
export function mergeSaves(own: Save, other: Save): Save;

/** Days in a row with a solved puzzle that was begun on its own day. Today breaks none until it is over. */
export function streaks(saves: Save[], today: string): { current: number; best: number };

/** "done" counts for the streak, "late" was solved from a later day, and "begun" has nothing solved. */
export type DayMark = "done" | "late" | "begun";

export function dayMarks(saves: Save[]): Map<string, DayMark>;

/** For each level, how many wins were at par, one over, and so on up to MOST_OVER and beyond. */
export function overPar(saves: Save[]): Map<string, number[]>;
export const MOST_OVER: number;

/** Dates are YYYY-MM-DD. */
export function addDays(date: string, days: number): string;
export function isDate(text: string): boolean;
