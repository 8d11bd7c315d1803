// Serves the copies that static/js/offline.js keeps, when the server cannot be reached or is too slow.
const PATIENCE = 4_000;
const SHEET = /^\/characters\/[0-9a-f-]{36}\/$/;
const FILES = ["style", "script", "font", "image"];

// Once a page has come from its copy, its files do too, without each waiting for the server in turn.
let cutOffUntil = 0;

addEventListener("install", (event) => {
  // Where the browser can, neither a tap nor the request for a sheet waits for this worker to wake.
  event.addRoutes?.([
    { condition: { requestMethod: "POST" }, source: "network" },
    { condition: { requestMode: "navigate", urlPattern: "/characters/:id/" }, source: "race-network-and-fetch-handler" },
  ]);
  skipWaiting();
});
addEventListener("activate", (event) => event.waitUntil(clients.claim()));

addEventListener("fetch", (event) => {
  const { request } = event;
  const path = new URL(request.url).pathname;
  if (request.method !== "GET") return;
  if (request.mode === "navigate" && SHEET.test(path)) event.respondWith(openSheet(request, path));
  else if (FILES.includes(request.destination)) event.respondWith(loadFile(request));
});

async function openSheet(request, path) {
  const fetching = fetch(request);
  const inTime = Promise.race([fetching.catch(() => null), new Promise((resolve) => setTimeout(resolve, PATIENCE))]);
  const copy = await caches.match(path);
  if (!copy) return fetching;
  const response = await inTime;
  if (!response || response.status >= 500) {
    cutOffUntil = Date.now() + 10_000;
    return copy;
  }
  cutOffUntil = 0;
  // The character is gone, or whoever asks is no longer signed in.
  if (response.status === 404 || response.type === "opaqueredirect") await (await caches.open("sheets")).delete(path);
  return response;
}

async function loadFile(request) {
  const findCopy = () => caches.match(request, { ignoreVary: true });
  const copy = Date.now() < cutOffUntil && (await findCopy());
  return copy || fetch(request).catch(async () => (await findCopy()) ?? Response.error());
}
