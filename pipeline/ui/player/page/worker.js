// The service worker keeps the page's own files; packs.js keeps the packs.
// `puzzles site` puts PAGE before this, so a new page is a new worker, and replaces the old one whole.

const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));
const { scope } = worker.registration;
const family = `puzzles-page ${scope} `;
const current = family + PAGE.version;
// Many hosts redirect index.html to its folder, and a browser refuses to open a kept redirect.
const keyOf = (/** @type {string} */ url) =>
  new URL(url, scope).href.replace(/[?#].*/, "").replace(/\/index\.html$/, "/");
const required = new Map(Object.entries(PAGE.required).map(([file, hash]) => [keyOf(file), hash]));
const keys = [...required.keys(), ...PAGE.optional.map(keyOf)];

/**
 * Whether the content is this version's. Some hosts add to HTML, so that is known by its version.
 * @param {string} key
 * @param {ArrayBuffer} content
 */
async function isOurs(key, content) {
  if (key === scope) return new TextDecoder().decode(content).includes(PAGE.version);
  const bytes = new Uint8Array(await crypto.subtle.digest("SHA-256", content));
  const hash = [...bytes].map((byte) => byte.toString(16).padStart(2, "0")).join("");
  return hash.startsWith(required.get(key) ?? "");
}

/** @param {string} key */
async function fetched(key) {
  const response = await fetch(`${key}?${PAGE.version}`, { cache: "no-cache" });
  const content = await response.arrayBuffer();
  if (response.ok && (await isOurs(key, content))) {
    return new Response(content, { headers: { "Content-Type": response.headers.get("Content-Type") ?? "" } });
  }
  throw new Error(`${key} is missing, or belongs to another version`);
}

/** Fetches what the copy lacks. If a required file cannot be had, it keeps none. */
async function mend() {
  const cache = await caches.open(current);
  const kept = (await cache.keys()).map(({ url }) => url);
  const missing = keys.filter((key) => !kept.includes(key));
  const responses = await Promise.all(
    missing.map((key) => (required.has(key) ? fetched(key) : fetched(key).catch(() => null))),
  );
  await Promise.all(responses.map((response, turn) => response && cache.put(missing[turn], response)));
  return true;
}

async function activate() {
  const older = (await caches.keys()).filter((name) => name.startsWith(family) && name !== current);
  await Promise.all(older.map((name) => caches.delete(name)));
  await worker.clients.claim();
}

// A failed install leaves the old worker in charge, and the browser tries again on the next visit.
worker.addEventListener("install", (event) => event.waitUntil(mend().then(() => worker.skipWaiting())));
worker.addEventListener("activate", (event) => event.waitUntil(activate()));
worker.addEventListener("message", (event) => {
  const mended = mend().catch(() => false);
  event.waitUntil(mended.then((isWhole) => event.ports[0]?.postMessage(isWhole)));
});
worker.addEventListener("fetch", (event) => {
  const key = keyOf(event.request.url);
  if (event.request.method !== "GET" || !keys.includes(key)) return;
  const fresh = () => fetch(event.request.url, { cache: "no-cache", redirect: event.request.redirect });
  event.respondWith(caches.match(key, { cacheName: current }).then((kept) => kept ?? fresh()));
});
