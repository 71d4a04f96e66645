// The day as a whole: each puzzle against par, the streak, and the wait for tomorrow.

import { addressOf, linkTo } from "../address.js";
import { dayShareText, gradeOf, streaks, tallyText } from "../client/index.js";
import { everyTick, minutesToMidnight, today } from "../clock.js";
import { figures, fill, make } from "../dom.js";
import { savesIn } from "../state/saves.js";
import { dateText, nameOf, t } from "../text.js";
import { choices, openDialog } from "./dialog.js";
import { shareButtons, sharingOf } from "./sharing.js";

/** @import { Game } from "../client/index.js" */
/** @import { Place } from "../places.js" */

/** @type {(() => void) | undefined} */
let drawFigures;
everyTick(() => drawFigures?.());

/** @param {Game} game */
function lineOf(game) {
  const { seat, result, puzzle } = game;
  const grade = gradeOf(game);
  const hints = result?.solved && result.hints > 0 && t("hints", { count: result.hints });
  const link = make(
    "a",
    { href: linkTo(seat.edition, seat.date, seat.slot) },
    make("span", {}, nameOf(game)),
    hints && make("span", { class: "faint" }, hints),
    make("b", { class: `grade ${grade}` }, t(`summary.${grade}`, { over: (result?.score ?? 0) - puzzle.par })),
  );
  return make("li", {}, link);
}

function waitText() {
  const left = minutesToMidnight();
  return t("summary.wait", { hours: Math.floor(left / 60), minutes: left % 60 });
}

/** @param {Place} place */
export function showSummary(place) {
  const { index, date, games } = place;
  const streak = streaks(savesIn(index.language), today()).current;
  const [standing, said] = [make("div"), make("p", { role: "status", class: "good" })];
  drawFigures = () => {
    /** @type {[string, number | string][]} */
    const pairs = [[t("statistics.streak"), streak]];
    if (date === today()) pairs.push([t("summary.tomorrow"), waitText()]);
    fill(standing, figures(pairs));
  };
  drawFigures();
  const text = dayShareText(t, games, { ...sharingOf(place), streak: date === today() ? streak : 0 });
  const tally = tallyText(t, games).replace(/(\d) /g, "$1\u00a0"); // No line may end on a bare number.
  openDialog(
    games.every(({ result }) => result?.solved) ? t("summary.allSolved") : t("summary"),
    make("p", { class: "tally" }, date !== today() && `${dateText(date)} · `, tally),
    make("ol", { class: "summary" }, ...games.map(lineOf)),
    standing,
    choices(
      said,
      ...shareButtons(text, (words) => fill(said, words), true),
      date < today() && make("a", { class: "button", href: addressOf(index.language) }, t("today")),
    ),
  );
}
