// Saves of format 1, which all the sites of an origin shared. They are copied and never removed,
// since another site there may still need them.

import { asSave } from "../client/index.js";
import { recall, recallAll, remember, SHARED } from "../storage.js";
import { mergeSave } from "./saves.js";

/** Copies them on the first visit, and never looks for them again. */
export function takeOverOlderSaves() {
  if (recall("taken-over") !== null) return;
  const [plays, solved] = [recallAll("play:", SHARED), recallAll("solved:", SHARED)];
  const lastEdition = recall("edition", SHARED);
  // Only a solved puzzle names its edition. The others learn theirs when their day is opened.
  const saves = new Map(plays.map(([id, play]) => [id, { edition: lastEdition, ...play }]));
  for (const [edition, wins] of solved) {
    for (const [id, win] of Object.entries({ ...wins })) {
      const result = { solved: true, hints: saves.get(id)?.hinted?.length };
      saves.set(id, { ...saves.get(id), edition, date: win?.date, began: win?.onTheDay && win.date, result });
    }
  }
  for (const [id, save] of saves) mergeSave(id, asSave(save));
  remember("edition", recall("edition") ?? lastEdition);
  remember("taken-over", true);
}
