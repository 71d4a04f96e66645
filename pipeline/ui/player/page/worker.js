// The service worker keeps the page's own files; packs.js keeps the packs.
// `puzzles site` puts PAGE before this, so a new page is a new worker, and replaces the old one whole.

const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));
const { scope } = worker.registration;
const family = `puzzles-page ${scope} `;
const current = family + PAGE.version;
// Many hosts redirect index.html to its folder, and a browser refuses to open a kept redirect.
const keyOf = (/** @type {string} */ url) =>
  new URL(url, scope).href.replace(/[?#].*/, "").replace(/\/index\.html$/, "/");
const keys = PAGE.files.map(keyOf);

async function install() {
  const cache = await caches.open(current);
  await cache.addAll(keys.map((key) => new Request(key, { cache: "no-cache" })));
  await worker.skipWaiting();
}

async function activate() {
  const older = (await caches.keys()).filter((name) => name.startsWith(family) && name !== current);
  await Promise.all(older.map((name) => caches.delete(name)));
  await worker.clients.claim();
}

worker.addEventListener("install", (event) => event.waitUntil(install()));
worker.addEventListener("activate", (event) => event.waitUntil(activate()));
worker.addEventListener("fetch", (event) => {
  const key = keyOf(event.request.url);
  if (!keys.includes(key)) return;
  event.respondWith(caches.match(key, { cacheName: current }).then((kept) => kept ?? fetch(event.request)));
});
