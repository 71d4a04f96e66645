// What the game asks or tells the player about their results and saves, each at most once in a while.

import { addDays, streaks } from "../client/index.js";
import { today } from "../clock.js";
import { inFullGame, isFramed } from "../frame.js";
import { consent, sendPlays, setConsent } from "../state/record.js";
import { savesIn } from "../state/saves.js";
import { askToPersist, canSave, recall, remember } from "../storage.js";
import { showBanner } from "./banners.js";
import { saveProgress } from "./statistics.js";

const LONG_STREAK = 7;
const DAYS_BETWEEN_OFFERS = 30;
let isToldUnsaved = false;

/** @param {string | undefined} url */
export function offerToSend(url) {
  const answer = (/** @type {boolean} */ isGiven) => () => {
    setConsent(isGiven);
    sendPlays(url);
  };
  if (url && consent() === null) showBanner("consent", { "consent.no": answer(false), "consent.yes": answer(true) });
  sendPlays(url);
}

export function tellIfUnsaved() {
  if (canSave() || isToldUnsaved) return;
  isToldUnsaved = true;
  const openFullGame = () => window.open(inFullGame(location.hash), "_blank", "noopener");
  showBanner("unsaved", { ...(isFramed && { "banner.unsaved.open": openFullGame }), close() {} });
}

/**
 * After a win. A browser may drop a site's storage, as Safari does after a week without a visit.
 * @param {string} edition
 */
export function protectProgress(edition) {
  const isDue = (/** @type {string} */ name) => {
    if (recall(name) > addDays(today(), -DAYS_BETWEEN_OFFERS)) return false;
    remember(name, today());
    return true;
  };
  if (!isFramed && isDue("asked-to-persist")) askToPersist(); // Firefox puts the question to the player.
  if (streaks(savesIn(edition), today()).current >= LONG_STREAK && isDue("offered-file")) {
    showBanner("keep", { "progress.save": saveProgress, close() {} });
  }
}
