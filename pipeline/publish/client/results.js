// A result in words, and as text to share. Nothing here holds a word or a cell of an answer.

/** @import { Game, Grade, Result, Translate } from "./index.js" */

const MOST_SQUARES = 20;
/** @type {Record<Grade, string>} */
const MARKS = { perfect: "⭐", par: "🟩", over: "🟨", revealed: "⬛", open: "⬜" };

/**
 * @param {Game} game
 * @param {Result} result
 */
const overOf = ({ puzzle }, { score = puzzle.par }) => Math.max(0, score - puzzle.par);

/** @type {typeof import("./index.js").gradeOf} */
export function gradeOf(game, result = game.result) {
  if (!result) return "open";
  if (!result.solved) return "revealed";
  if (overOf(game, result)) return "over";
  return result.hints ? "par" : "perfect";
}

/** @type {typeof import("./index.js").resultText} */
export function resultText(t, game, result = game.result ?? game.outcome) {
  if (!result.solved) return t("result.revealed");
  const over = overOf(game, result);
  const score = t(`${game.seat.kind}.score`, { count: game.puzzle.par + over });
  const values = { score, over, hints: t("hints", { count: result.hints }) };
  return t(`result.${over ? "over" : "par"}${result.hints ? "Hinted" : ""}`, values);
}

/** @type {typeof import("./index.js").tallyText} */
export function tallyText(t, games) {
  const wins = games.flatMap((game) =>
    game.result?.solved ? { ...game.result, over: overOf(game, game.result) } : [],
  );
  const total = (/** @type {"over" | "hints"} */ name) => wins.reduce((sum, win) => sum + win[name], 0);
  const parts = [
    t("tally.solved", { solved: wins.length, count: games.length }),
    wins.length && (total("over") ? t("tally.over", { over: total("over") }) : t("tally.par")),
    total("hints") && t("hints", { count: total("hints") }),
  ];
  return parts.filter(Boolean).join(" · ");
}

/**
 * @param {Translate} t
 * @param {import("./index.js").Sharing} sharing
 * @param {string} name
 * @param {string[]} lines
 */
function framed(t, { title, number, url }, name, lines) {
  const heading = [title, number && t("number", { number }), name].filter(Boolean).join(" · ");
  return [heading, ...lines, url].filter(Boolean).join("\n");
}

/** @type {typeof import("./index.js").shareText} */
export function shareText(t, game, sharing = {}) {
  const [result, { par }, { name }] = [game.result ?? game.outcome, game.puzzle, game.seat];
  const many = (/** @type {string} */ mark, /** @type {number} */ count) => mark.repeat(Math.min(count, MOST_SQUARES));
  const squares = result.solved ? many(MARKS.par, par) + many(MARKS.over, overOf(game, result)) : many(MARKS.open, par);
  const extras = gradeOf(game, result) === "perfect" ? MARKS.perfect : many("💡", result.hints);
  return framed(t, sharing, t(name.key, name.values), [squares + extras, resultText(t, game, result)]);
}

/** @type {typeof import("./index.js").dayShareText} */
export function dayShareText(t, games, sharing = {}) {
  const kinds = [...new Set(games.map(({ seat }) => seat.kind))];
  const marksOf = (/** @type {string} */ kind) =>
    games.flatMap((game) => (game.seat.kind === kind ? MARKS[gradeOf(game)] : [])).join("");
  const streak = sharing.streak ? `🔥 ${t("streak", { count: sharing.streak })}` : "";
  return framed(t, sharing, "", [kinds.map(marksOf).join(" "), tallyText(t, games), streak]);
}
