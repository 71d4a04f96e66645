// Every request that the page makes.

const GIVE_UP_MS = 60_000;

/**
 * A request that a silent server cannot hold up for ever.
 * @param {string} url
 * @param {RequestInit} options
 */
function request(url, options) {
  const controller = new AbortController();
  setTimeout(() => controller.abort(), GIVE_UP_MS);
  return fetch(url, { ...options, signal: controller.signal });
}

/**
 * A file's text, and that text as JSON. So a hotel's login page is an error, and is never kept.
 * @param {string} path
 */
export async function download(path) {
  const response = await request(path, { cache: "no-cache" });
  if (!response.ok) throw new Error(`${path} answered ${response.status}`);
  const text = await response.text();
  return { text, content: JSON.parse(text) };
}

/** @param {string} path */
export const fetchJson = async (path) => (await download(path)).content;

/** @type {RequestInit} */
const ANONYMOUS = { credentials: "omit", referrerPolicy: "no-referrer" };

/**
 * Whether the browser lets us see that the server answers at all. Some servers allow one mode, and some neither.
 * @param {string} url
 */
export function isHeardFrom(url) {
  const ask = (/** @type {RequestMode} */ mode) =>
    request(url, { ...ANONYMOUS, method: "HEAD", mode, cache: "no-store" });
  return ask("no-cors")
    .catch(() => ask("cors"))
    .then(Boolean, () => false);
}

/**
 * Posts JSON as plain text, which any server may be sent without setting up CORS. It throws where
 * the post is known to have failed.
 * @param {string} url
 * @param {unknown} value
 * @returns {Promise<boolean>} False where a server that hides its answers cannot be told from one that is down.
 */
export async function post(url, value) {
  const response = await request(url, { ...ANONYMOUS, method: "POST", body: JSON.stringify(value) }).catch((error) => {
    if (error.name === "AbortError") throw error;
  });
  if (response) {
    // A redirect leads to a receipt, which need not be readable for the post to have arrived.
    if (response.ok || (response.redirected && response.status < 500)) return true;
    throw new Error(`${url} answered ${response.status}`);
  }
  // The browser gives one error for an answer that it withholds and for no answer.
  if (await isHeardFrom(url)) return true;
  await download("packs/languages.json"); // Throws if it is the player who is offline.
  return false;
}

/** Where this site lies on its origin, which other sites may share. */
export const SITE = new URL(".", location.href);
