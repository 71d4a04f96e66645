// Getting ready for play without a network.

import { addDays } from "./client/index.js";
import { today } from "./clock.js";
import { KeptPacks } from "./packs.js";

/** @import { Packs } from "./packs.js" */
/** @import { Index } from "./client/index.js" */

const PAST_DAYS = 7;
const OTHER_EDITIONS_DAYS = 14;
/** @type {Promise<unknown>} */
let stocking = Promise.resolve();

/** Installs or updates the service worker, and has it refill its copy of the page if that is lost. */
async function keepPage() {
  const registration = await navigator.serviceWorker.register("worker.js").catch(() => null);
  registration?.update().catch(console.warn);
  const { active: worker } = await navigator.serviceWorker.ready;
  const { port1, port2 } = new MessageChannel();
  worker?.postMessage("mend", [port2]);
  return new Promise((resolve) => {
    port1.onmessage = ({ data }) => resolve(data);
  });
}

/**
 * Keeps the page, the clues, the practice sets, the past week and every coming day of the open edition.
 * `data-offline="ready"` on the root element says that the page and the days are kept.
 * @param {Packs} packs
 * @param {Index[]} indexes
 * @param {Index} open
 * @returns {Promise<unknown>} Settles when the packs have been tried.
 */
export function prepareOffline(packs, indexes, open) {
  if (!(packs instanceof KeptPacks) || !navigator.serviceWorker) return stocking;
  const { dataset } = document.documentElement;
  const stock = async (/** @type {Index} */ index, most = Infinity) => {
    const coming = index.days.filter(({ date }) => date >= today()).slice(0, most);
    const past = index.days.filter(({ date }) => date < today() && date >= addDays(today(), -PAST_DAYS));
    const missed = await packs.stock(index, [...coming, ...past, ...(index.practice ? [index.practice] : [])]);
    return missed.every((listed) => listed === index.practice);
  };
  const stockAll = async () => {
    const kept = [await stock(open)];
    for (const other of indexes.filter((index) => index !== open)) kept.push(await stock(other, OTHER_EDITIONS_DAYS));
    return kept.every(Boolean);
  };
  dataset.offline = "preparing";
  const mine = stocking.then(stockAll).catch(console.warn);
  stocking = mine;
  Promise.all([mine, keepPage().catch(console.warn)]).then((done) => {
    // After an interruption, the next visit or the network's return carries on.
    if (stocking === mine) dataset.offline = done.every(Boolean) ? "ready" : "interrupted";
  });
  return mine;
}
