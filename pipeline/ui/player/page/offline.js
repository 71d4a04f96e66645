// Getting ready for play without a network.

import { addDays } from "./dates.js";
import { KeptPacks } from "./packs.js";

/** @import { Packs } from "./packs.js" */
/** @import { Index } from "./puzzles.js" */

const PAST_DAYS = 7;
const OTHER_EDITIONS_DAYS = 14;
let stocking = Promise.resolve();

/**
 * Keeps the page, the practice sets, the past week and every coming day of the open edition.
 * `data-offline="ready"` on the root element says that it is done.
 * @param {Packs} packs
 * @param {Index[]} indexes
 * @param {Index} open
 * @param {string} today
 */
export function prepareOffline(packs, indexes, open, today) {
  if (!(packs instanceof KeptPacks) || !navigator.serviceWorker) return;
  const { dataset } = document.documentElement;
  const stock = (/** @type {Index} */ index, most = Infinity) => {
    const coming = index.days.filter(({ date }) => date >= today).slice(0, most);
    const past = index.days.filter(({ date }) => date < today && date >= addDays(today, -PAST_DAYS));
    return packs.stock(index, [...(index.practice ? [index.practice] : []), ...coming, ...past]);
  };
  const prepare = async () => {
    dataset.offline = "preparing";
    await navigator.serviceWorker.register("worker.js");
    await stock(open);
    for (const other of indexes.filter((index) => index !== open)) await stock(other, OTHER_EDITIONS_DAYS);
    await navigator.serviceWorker.ready;
    dataset.offline = "ready";
  };
  stocking = stocking.then(prepare).catch(() => {
    dataset.offline = "interrupted"; // The next visit, or the network's return, carries on.
  });
}
