// `make lint` fails here if the client's code and its index.d.ts part ways.
import * as dates from "../../pipeline/publish/client/dates.js";
import * as games from "../../pipeline/publish/client/games.js";
import * as grid from "../../pipeline/publish/client/grid.js";
import type * as declared from "../../pipeline/publish/client/index.js";
import * as ladder from "../../pipeline/publish/client/ladder.js";
import * as puzzles from "../../pipeline/publish/client/puzzles.js";
import * as results from "../../pipeline/publish/client/results.js";
import * as saves from "../../pipeline/publish/client/saves.js";
import * as statistics from "../../pipeline/publish/client/statistics.js";
import * as text from "../../pipeline/publish/client/text.js";

const modules = { ...dates, ...games, ...grid, ...ladder, ...puzzles, ...results, ...saves, ...statistics, ...text };
export const client: typeof declared = { ...modules, PRACTICE: dates.PRACTICE };
