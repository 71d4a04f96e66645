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

/**
 * Posts JSON as plain text, which any server may be sent without setting up CORS.
 * @param {string} url
 * @param {unknown} value
 */
export async function post(url, value) {
  const body = JSON.stringify(value);
  await request(url, { method: "POST", body, mode: "no-cors", credentials: "omit", referrerPolicy: "no-referrer" });
}

/** Where this site lies on its origin, which other sites may share. */
export const SITE = new URL(".", location.href);
