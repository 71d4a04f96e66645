// Asks the client for a hint after every first move of every ladder, and prints what it showed.
import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";

const [module, folder] = process.argv.slice(2);
const { ladderHint, makeLexicon } = await import(pathToFileURL(module));
const read = (file) => JSON.parse(readFileSync(`${folder}/${file}`, "utf8"));

function graphOf(file) {
  const { accepted, familiar, hidden } = read(file);
  const [alike, near] = [new Map(), accepted.map(() => [])];
  for (const [id, word] of accepted.entries()) {
    for (let i = 0; i < word.length; i++) {
      const gap = `${word.slice(0, i)}.${word.slice(i + 1)}`;
      const earlier = alike.get(gap) ?? [];
      for (const other of earlier) near[other].push(id);
      near[id].push(...earlier);
      alike.set(gap, [...earlier, id]);
    }
  }
  const tiers = { familiar: new Set(familiar), hidden: new Set(hidden) };
  const passable = [accepted.map((word) => tiers.familiar.has(word)), accepted.map((word) => !tiers.hidden.has(word))];
  return { accepted, near, passable, ...tiers };
}

/** Each word's steps to the end, up to a limit, by words that may be passed through. */
function stepsTo({ near }, end, limit, mayPass) {
  const [steps, reached] = [new Uint8Array(near.length).fill(255), [end]];
  steps[end] = 0;
  for (const id of reached) {
    if (steps[id] === limit || !mayPass[id]) continue;
    for (const next of near[id]) {
      if (steps[next] !== 255) continue;
      steps[next] = steps[id] + 1;
      reached.push(next);
    }
  }
  return steps;
}

/** The words on the shortest ways from one. */
function onward({ near }, from, steps, mayPass) {
  const found = new Set([from]);
  for (const id of found) for (const next of near[id]) if (steps[next] < steps[id] && mayPass[next]) found.add(next);
  return found;
}

const graphs = {};
const seen = { moves: 0, stuck: [], unfamiliar: [], unfamiliarOnShortestWays: false };
for (const { start, end, par, lexicon } of read("index.json").days.flatMap((day) => read(day.file).ladders)) {
  const graph = (graphs[lexicon] ??= graphOf(lexicon));
  const { accepted: words, near, familiar, hidden } = graph;
  // A first move can be taken back, so it is at most par + 1 steps from the end.
  const rules = graph.passable.map((mayPass) => [stepsTo(graph, words.indexOf(end), par + 1, mayPass), mayPass]);
  for (const move of near[words.indexOf(start)].filter((id) => words[id] !== end)) {
    // The client gets the shortest ways of familiar words and of any words, and nothing else.
    // That leaves it every hint that it should give or might be tempted to, at a small part of the time.
    const accepted = rules.flatMap((rule) => [...onward(graph, move, ...rule)]).map((id) => words[id]);
    const among = (tier) => accepted.filter((word) => tier.has(word));
    const ways = makeLexicon({ accepted, familiar: among(familiar), hidden: among(hidden) });
    const { next } = ladderHint(ways, words[move], end);
    seen.moves++;
    if (next === null) seen.stuck.push([words[move], end]);
    else if (!familiar.has(next)) seen.unfamiliar.push([words[move], end, next]);
    seen.unfamiliarOnShortestWays ||= accepted.some((word) => word !== words[move] && !familiar.has(word));
  }
}
console.log(JSON.stringify(seen));
