// Fitting the page to a frame, and telling the host how high that should be.

import { byId } from "../dom.js";
import { isAlone, isFramed, tellHost } from "../frame.js";

const NOTICE_HEIGHT = 240;
const PARTS = ["header", "about", "clue", "controls", "review", "footer"].map(byId);
let [middle, told] = [NOTICE_HEIGHT, 0];

/** It goes by what the parts need and never by the frame's own height, so the two cannot chase each other. */
function tellHeight() {
  if (byId("app").hidden) return;
  const height = Math.ceil(PARTS.reduce((sum, part) => sum + part.getBoundingClientRect().height, middle));
  if (height !== told) tellHost("height", { height });
  told = height;
}

/**
 * Call it after drawing, since a browser lets no observer run in a frame that is out of view.
 * @param {number} boardHeight
 */
export function fitFrame(boardHeight = NOTICE_HEIGHT) {
  middle = boardHeight;
  if (isFramed) tellHeight();
}

document.documentElement.classList.toggle("alone", isAlone);
document.documentElement.classList.toggle("framed", isFramed);
if (isFramed) {
  byId("low-screens").remove();
  const observer = new ResizeObserver(tellHeight);
  for (const part of PARTS) observer.observe(part);
}
