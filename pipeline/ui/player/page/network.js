// Every request that the page makes.

const GIVE_UP_MS = 60_000;

/**
 * A file's text, and that text as JSON. So a hotel's login page is an error, and is never kept.
 * @param {string} path
 */
export async function download(path) {
  const response = await fetch(path, { cache: "no-cache", signal: AbortSignal.timeout?.(GIVE_UP_MS) });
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
  await fetch(url, { method: "POST", body, mode: "no-cors", credentials: "omit", referrerPolicy: "no-referrer" });
}

/** Where this site lies on its origin, which other sites may share. */
export const SITE = new URL(".", location.href);
