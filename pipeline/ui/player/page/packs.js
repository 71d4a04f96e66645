// Loading the packs, and keeping them for play offline.

import { loadDay, loadPractice, PRACTICE } from "./client/index.js";
import { pause } from "./clock.js";
import { download, fetchJson, SITE } from "./network.js";

/** @import { Day, Game, Index, Practice } from "./client/index.js" */
/** @typedef {{ file: string, sha256: string }} Listed */

const PATIENCE_MS = 3000;

/** @param {string} text */
async function sha256(text) {
  const bytes = new Uint8Array(await crypto.subtle.digest("SHA-256", new TextEncoder().encode(text)));
  return [...bytes].map((byte) => byte.toString(16).padStart(2, "0")).join("");
}

/** @param {Index} index */
export const folderOf = (index) => `packs/${index.language}`;

/** @param {Index} index */
const clueFiles = ({ clues, more_clues }) => [clues, more_clues].flatMap((files) => Object.values(files ?? {}));

/**
 * @param {Index} index
 * @param {string} date A date, or PRACTICE.
 * @returns {Listed | undefined}
 */
export const listing = (index, date) =>
  date === PRACTICE ? index.practice : index.days.find((day) => day.date === date);

/** The packs straight from the server, as the preview wants them. */
export class Packs {
  /** @returns {Promise<string[]>} */
  async editions() {
    return (await this.latest("packs/languages.json")).languages;
  }

  /**
   * @param {string} edition
   * @returns {Promise<Index>}
   */
  index(edition) {
    return this.latest(`packs/${edition}/index.json`);
  }

  /**
   * A file that can change.
   * @param {string} path
   */
  latest(path) {
    return fetchJson(path);
  }

  /**
   * A file whose name is a hash of its content: a lexicon, or clues.
   * @param {string} path
   */
  lasting(path) {
    return fetchJson(path);
  }

  /**
   * A pack's content, and the hash of the issue that it is.
   * @param {string} folder
   * @param {Listed} listed
   * @returns {Promise<{ content: unknown, issue: string }>}
   */
  async issueOf(folder, listed) {
    return { content: await fetchJson(`${folder}/${listed.file}`), issue: listed.sha256 };
  }

  /**
   * A day or the practice set. Its `issue` is not the listed one if that could not be had.
   * @param {Index} index
   * @param {string} date
   * @returns {Promise<{ pack: Practice & Partial<Day>, issue: string }>}
   */
  async pack(index, date) {
    const [folder, listed] = [folderOf(index), /** @type {Listed} */ (listing(index, date))];
    const { content, issue } = await this.issueOf(folder, listed);
    const load = async (/** @type {string} */ path) =>
      path === `${folder}/${listed.file}` ? content : this.lasting(path);
    return { pack: await (date === PRACTICE ? loadPractice(folder, load) : loadDay(folder, date, load)), issue };
  }

  /**
   * Whether the game has its clues, after a try to load them.
   * @param {Index} index
   * @param {Game} game
   */
  async giveClues(index, game) {
    return game.hasClues || game.loadClues(folderOf(index), index, (path) => this.lasting(path));
  }
}

/** The packs through the browser's cache. A day is kept under its hash, so a reissued one is a miss. */
export class KeptPacks extends Packs {
  /** Opened for each use, since the browser may delete it at any time. */
  cache() {
    return caches.open(`puzzles-packs ${SITE.pathname}`);
  }

  /** @param {string} key */
  async kept(key) {
    return (await this.cache()).match(key);
  }

  /**
   * @param {string} key
   * @param {string} text
   */
  async keep(key, text) {
    await (await this.cache()).put(key, new Response(text)).catch(console.warn); // A full disk must not stop play.
  }

  /**
   * From the network, unless that fails or is slow and there is a copy.
   * @param {string} path
   */
  async latest(path) {
    const kept = await this.kept(path);
    const fresh = download(path).then(({ text, content }) => this.keep(path, text).then(() => content));
    if (!kept) return fresh;
    return (await Promise.race([fresh.catch(() => null), pause(PATIENCE_MS)])) ?? kept.json();
  }

  /** @param {string} path */
  async lasting(path) {
    return (await this.kept(path))?.json() ?? this.latest(path);
  }

  /**
   * Keeps the lexicons first, so that a kept pack can always be played.
   * @param {string} folder
   * @param {Listed} listed
   */
  async fetchPack(folder, listed) {
    const { text, content } = await download(`${folder}/${listed.file}?${listed.sha256}`);
    const lexicons = new Set(/** @type {Day} */ (content).ladders.map((ladder) => `${folder}/${ladder.lexicon}`));
    await Promise.all([...lexicons].map(async (path) => (await this.kept(path)) ?? this.latest(path)));
    const issue = await sha256(text); // In the middle of an upload, it may not be the one listed.
    await this.keep(`${folder}/${listed.file}?${issue}`, text);
    return { content, issue };
  }

  /**
   * @param {string} folder
   * @param {Listed} listed
   */
  async issueOf(folder, listed) {
    const kept = await this.kept(`${folder}/${listed.file}?${listed.sha256}`);
    if (kept) return { content: await kept.json(), issue: listed.sha256 };
    return this.fetchPack(folder, listed).catch(async (error) => {
      const older = (await (await this.cache()).matchAll(`${folder}/${listed.file}`, { ignoreSearch: true })).at(-1);
      if (!older) throw error;
      const text = await older.text();
      return { content: JSON.parse(text), issue: await sha256(text) };
    });
  }

  /**
   * Keeps the wanted packs and all the clues. A file that fails does not stop the others.
   * @param {Index} index
   * @param {Listed[]} wanted
   * @returns {Promise<Listed[]>} The packs that could not be had.
   */
  async stock(index, wanted) {
    const [folder, missed] = [folderOf(index), /** @type {Listed[]} */ ([])];
    for (const listed of wanted) {
      if (await this.kept(`${folder}/${listed.file}?${listed.sha256}`)) continue;
      await this.fetchPack(folder, listed).catch(() => missed.push(listed));
    }
    for (const file of clueFiles(index)) {
      if (!(await this.kept(`${folder}/${file}`))) await this.latest(`${folder}/${file}`).catch(console.warn);
    }
    await this.dropReplaced(index);
    return missed;
  }

  /**
   * Drops the packs and clues that the index no longer lists, once what replaces them is kept.
   * @param {Index} index
   */
  async dropReplaced(index) {
    const [cache, folder] = [await this.cache(), new URL(`${folderOf(index)}/`, SITE).href];
    const urls = (await cache.keys()).map(({ url }) => url).filter((url) => url.startsWith(folder));
    const kept = new Set(urls.map((url) => url.slice(folder.length)));
    const listed = [...index.days, ...(index.practice ? [index.practice] : [])];
    const issues = new Map(listed.map(({ file, sha256 }) => [file, `${file}?${sha256}`]));
    const clues = clueFiles(index);
    for (const key of kept) {
      const [file, issue] = key.split("?");
      const current = issues.get(file);
      const isOldPack = issue && key !== current && (!current || kept.has(current));
      if (isOldPack || (key.startsWith("clues/") && !clues.includes(key))) await cache.delete(folder + key);
    }
  }
}

/** Only a secure page has a cache, and a private window may refuse it. */
export async function keptPacksIfAllowed() {
  try {
    await new KeptPacks().cache();
    return new KeptPacks();
  } catch {
    return new Packs();
  }
}
