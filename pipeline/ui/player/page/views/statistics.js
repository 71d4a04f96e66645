import { MOST_OVER, overPar, PRACTICE, streaks } from "../client/index.js";
import { today } from "../clock.js";
import { button, figures, fill, make } from "../dom.js";
import { KINDS } from "../kinds/index.js";
import { loadProgress, progressFile } from "../state/progress-file.js";
import { consent, playsAsCsv, sendPlays, setConsent } from "../state/record.js";
import { savesIn } from "../state/saves.js";
import { canSave } from "../storage.js";
import { nameOf, t } from "../text.js";
import { calendarOf } from "./archive.js";
import { openDialog } from "./dialog.js";

/** @import { Place } from "../places.js" */

/** @param {number} over */
const overText = (over) => (over ? `+${over}${over === MOST_OVER ? "…" : ""}` : t("result.parLabel"));

/**
 * A level has the name of the open day's puzzle, where the day has just one of that level.
 * @param {Place} place
 * @param {string} level Such as "grid-5x5".
 */
function levelName({ date, games }, level) {
  const fitting = date === PRACTICE ? [] : games.filter(({ seat }) => seat.level === level);
  const [kind, label] = level.split("-");
  return fitting.length === 1 ? nameOf(fitting[0]) : t(`${kind}.level`, { label: label.replace("x", "×") });
}

/**
 * @param {Place} place
 * @param {Map<string, number[]>} levels
 */
function chart(place, levels) {
  const most = Math.max(...[...levels.values()].flat());
  const cell = (/** @type {number} */ count) => {
    const td = make("td", {}, String(count));
    td.style.setProperty("--share", `${(100 * count) / most}%`);
    return td;
  };
  const rows = Object.keys(KINDS).flatMap((kind) =>
    [...levels]
      .filter(([level]) => level.startsWith(`${kind}-`))
      .sort(([one], [other]) => one.localeCompare(other, "en", { numeric: true }))
      .map(([level, counts]) => {
        const name = levelName(place, level);
        return make("tr", {}, make("th", { scope: "row" }, name), ...counts.map(cell));
      }),
  );
  const heads = Array.from({ length: MOST_OVER + 1 }, (_, over) => make("th", { scope: "col" }, overText(over)));
  const caption = make("caption", {}, t("statistics.chart"));
  return make("table", { class: "chart" }, caption, make("tr", {}, make("td"), ...heads), ...rows);
}

/** @param {Place} place */
function summary(place) {
  const saves = savesIn(place.index.language);
  const [levels, { current, best }] = [overPar(saves), streaks(saves, today())];
  return [
    figures([
      [t("statistics.played"), saves.length],
      [t("statistics.solved"), saves.filter(({ result }) => result?.solved).length],
      [t("statistics.atPar"), [...levels.values()].reduce((sum, [atPar]) => sum + atPar, 0)],
      [t("statistics.streak"), current],
      [t("statistics.best"), best],
    ]),
    levels.size > 0 && chart(place, levels),
    ...calendarOf(place),
  ];
}

/**
 * @param {string} name
 * @param {string} text
 * @param {string} type
 */
function saveAs(name, text, type) {
  make("a", { href: URL.createObjectURL(new Blob([text], { type })), download: name }).click();
}

export const saveProgress = () => saveAs(`progress-${today()}.json`, progressFile(), "application/json");

/** @param {string} url */
function consentBox(url) {
  const box = make("input", { type: "checkbox" });
  box.checked = consent() === true;
  box.onchange = () => {
    setConsent(box.checked);
    sendPlays(url);
  };
  return make("label", {}, box, t("record.send"));
}

/**
 * @param {Place} place
 * @param {() => Promise<void>} completeSaves Fills in what older saves lack, which takes their packs.
 * @param {import("./table.js").Settings} settings
 * @param {() => void} loaded Called when a file has changed the saves.
 */
export function showStatistics(place, completeSaves, { resultsUrl }, loaded) {
  const edition = place.index.language;
  const top = make("div", { class: "statistics" });
  const drawSummary = async () => {
    const saves = () => JSON.stringify(savesIn(edition));
    const drawn = saves();
    fill(top, ...summary(place));
    await completeSaves();
    if (saves() !== drawn) fill(top, ...summary(place));
  };
  const said = make("p", { role: "status" });
  const picker = make("input", { type: "file", accept: ".json,application/json", hidden: true });
  picker.onchange = async () => {
    const [file] = picker.files ?? [];
    if (!file) return;
    const { key, values, bad } = await loadProgress(file);
    picker.value = "";
    fill(said, make("span", { class: bad ? "bad" : "good" }, t(key, values)), !canSave() && ` ${t("banner.unsaved")}`);
    drawSummary();
    loaded();
    said.scrollIntoView({ block: "nearest" });
  };
  const savePlays = () => saveAs(`plays-${edition}.csv`, playsAsCsv(edition), "text/csv");
  drawSummary();
  openDialog(
    t("statistics.title", { edition: place.index.name }),
    top,
    make(
      "section",
      {},
      make("p", {}, t("progress.about")),
      make(
        "div",
        { class: "buttons" },
        button(t("progress.save"), saveProgress),
        button(t("progress.load"), () => picker.click()),
      ),
      picker,
      said,
    ),
    make(
      "section",
      {},
      make("p", {}, t("record.about")),
      make("div", { class: "buttons" }, button(t("record.download"), savePlays)),
      resultsUrl && consentBox(resultsUrl),
    ),
  );
}
