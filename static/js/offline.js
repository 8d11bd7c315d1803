// Keeps a copy of this sheet as it last stood, which templates/sheets/service_worker.js serves without a connection.
// Browsers allow that only over HTTPS and on localhost.
(() => {
  const PAUSE = 50;
  const FILES = ["link", "script", "css", "img"];
  const POLICY = "default-src 'self'; img-src 'self' data:; object-src 'none'; base-uri 'none'; form-action 'self'";
  const address = document.getElementById("table").dataset.live;
  if (!navigator.serviceWorker || location.pathname !== address) return;
  navigator.serviceWorker.register(document.currentScript.dataset.worker).catch(() => {});

  const stored = new Set();
  let timer = null;

  async function keepCopy() {
    // The account that was signed in has signed out, perhaps in another tab.
    if (localStorage.getItem("user") !== document.body.dataset.user) return;
    const page = document.documentElement.cloneNode(true);
    for (const passing of page.querySelectorAll(".messages, .wait-note, #refusal, .paper")) passing.remove();
    page.querySelector("#dice-prompt").hidden = true;
    page.querySelector("#queue-notice").classList.remove("shown");
    const headers = { "Content-Type": "text/html; charset=utf-8", "Content-Security-Policy": POLICY };
    const cache = await caches.open("sheets");
    await cache.put(address, new Response(`<!DOCTYPE html>${page.outerHTML}`, { headers }));

    // The event stream is among the resources too, and fetching that would hold a connection for good.
    const loaded = performance.getEntriesByType("resource").filter((each) => FILES.includes(each.initiatorType));
    const files = loaded.map((each) => each.name).filter((name) => !stored.has(name));
    await Promise.allSettled(files.map((name) => cache.add(name).then(() => stored.add(name))));
    document.documentElement.dataset.offline = "ready";
  }

  document.addEventListener("play:shown", () => {
    clearTimeout(timer);
    timer = setTimeout(keepCopy, PAUSE);
  });
  addEventListener("load", () => document.fonts.ready.then(keepCopy));
})();
