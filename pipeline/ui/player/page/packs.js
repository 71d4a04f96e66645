// Loading the packs, and keeping them for play offline.

/** @import { Day, Index } from "./puzzles.js" */
/** @typedef {{ file: string, sha256: string }} Listed */

const PATIENCE_MS = 3000;

/** @param {string} path */
async function download(path) {
  const response = await fetch(path, { cache: "no-cache" });
  if (!response.ok) throw new Error(`${path} answered ${response.status}`);
  const text = await response.text();
  return { text, content: JSON.parse(text) }; // A hotel's login page must never be kept as a pack.
}

/** @param {string} path */
export const fetchJson = async (path) => (await download(path)).content;

/** @param {string} text */
async function sha256(text) {
  const bytes = new Uint8Array(await crypto.subtle.digest("SHA-256", new TextEncoder().encode(text)));
  return [...bytes].map((byte) => byte.toString(16).padStart(2, "0")).join("");
}

/** @param {Index} index */
export const listedPacks = (index) => [...index.days, ...(index.practice ? [index.practice] : [])];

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

  /** @param {string} path */
  latest(path) {
    return fetchJson(path);
  }

  /**
   * A loader for `loadDay` and `loadPractice`.
   * @param {Index} _index
   */
  loader(_index) {
    return fetchJson;
  }
}

/** The packs through the browser's cache. A day is kept under its hash, so a reissued one is a miss. */
export class KeptPacks extends Packs {
  /** @param {Cache} cache */
  constructor(cache) {
    super();
    this.cache = cache;
  }

  /**
   * @param {string} key
   * @param {string} text
   */
  async keep(key, text) {
    await this.cache.put(key, new Response(text)).catch(console.warn); // A full disk must not stop play.
  }

  /**
   * From the network, unless that fails or is slow and there is a copy.
   * @param {string} path
   */
  async latest(path) {
    const kept = await this.cache.match(path);
    const fresh = download(path).then(({ text, content }) => this.keep(path, text).then(() => content));
    if (!kept) return fresh;
    const waited = new Promise((resolve) => setTimeout(resolve, PATIENCE_MS));
    return (await Promise.race([fresh.catch(() => null), waited])) ?? kept.json();
  }

  /**
   * Its name is a hash of its content, so a copy is never out of date.
   * @param {string} path
   */
  async lexicon(path) {
    return (await this.cache.match(path))?.json() ?? this.latest(path);
  }

  /**
   * Keeps the lexicons first, so that a kept pack can always be played.
   * @param {string} folder
   * @param {Listed} listed
   */
  async fetchPack(folder, listed) {
    const { text, content } = await download(`${folder}/${listed.file}?${listed.sha256}`);
    for (const { lexicon } of /** @type {Day} */ (content).ladders) {
      if (!(await this.cache.match(`${folder}/${lexicon}`))) await this.latest(`${folder}/${lexicon}`);
    }
    // Under the hash that it has: in the middle of an upload that may not be the one listed.
    await this.keep(`${folder}/${listed.file}?${await sha256(text)}`, text);
    return content;
  }

  /** @param {Index} index */
  loader(index) {
    const folder = `packs/${index.language}`;
    return async (/** @type {string} */ path) => {
      const listed = listedPacks(index).find(({ file }) => path === `${folder}/${file}`);
      if (!listed) return this.lexicon(path);
      const kept = await this.cache.match(`${path}?${listed.sha256}`);
      if (kept) return kept.json();
      return this.fetchPack(folder, listed).catch(async (error) => {
        const older = (await this.cache.matchAll(path, { ignoreSearch: true })).at(-1);
        if (!older) throw error;
        return older.json();
      });
    };
  }

  /**
   * Fetches the wanted packs that are not kept yet, and then drops those that the index has replaced.
   * @param {Index} index
   * @param {Listed[]} wanted
   */
  async stock(index, wanted) {
    const folder = new URL(`packs/${index.language}`, location.href).href;
    const keyOf = (/** @type {Listed} */ listed) => `${folder}/${listed.file}?${listed.sha256}`;
    const kept = new Set((await this.cache.keys()).map(({ url }) => url));
    for (const listed of wanted) {
      if (!kept.has(keyOf(listed))) await this.fetchPack(folder, listed);
    }
    const current = new Set(listedPacks(index).map(keyOf));
    for (const key of kept) {
      if (key.startsWith(`${folder}/`) && key.includes("?") && !current.has(key)) await this.cache.delete(key);
    }
  }
}

/** Only a secure page has a cache, and a private window may refuse it. */
export async function keptPacksIfAllowed() {
  try {
    return new KeptPacks(await caches.open(`puzzles-packs ${new URL(".", location.href).pathname}`));
  } catch {
    return new Packs();
  }
}
