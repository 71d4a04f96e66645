// All of the client. index.d.ts says what each name is for. MIT licence: see LICENSE.txt.

export { addDays, isDate, PRACTICE } from "./dates.js";
export { gamesOf, loadGames, localeOf } from "./games.js";
export { GridGame, sameCell } from "./grid.js";
export { LadderGame } from "./ladder.js";
export * from "./puzzles.js";
export { dayShareText, gradeOf, resultText, shareText, tallyText } from "./results.js";
export { asSave, isPlay, mergeSaves } from "./saves.js";
export { dayMarks, MOST_OVER, overPar, streaks } from "./statistics.js";
export { translator } from "./text.js";
