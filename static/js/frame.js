// Conveniences on every page. Each page works without them.

// Safari before 17 has no popovers, and gets a polyfill. Its styles are in frame.css.
if (!("popover" in HTMLElement.prototype)) {
  const OPEN = ":popover-open";
  const polyfill = document.createElement("script");
  polyfill.src = document.currentScript.dataset.popoverPolyfill;
  document.head.append(polyfill);

  // It marks an open popover with a class, which a morph would take away and a sheet's offline copy would keep.
  for (const popover of document.querySelectorAll("[popover]")) popover.classList.remove(OPEN);
  const open = new Set();
  const watcher = new MutationObserver(() => {
    for (const popover of open) popover.classList.toggle(OPEN, true);
  });
  addEventListener("beforetoggle", ({ target, newState }) => {
    if (newState !== "open") return open.delete(target);
    open.add(target);
    watcher.observe(target, { attributeFilter: ["class"] });
  }, { capture: true });
}

// A page from the back button's memory would show old answers and reuse its one-time tokens.
addEventListener("pageshow", (event) => {
  if (event.persisted) location.reload();
});

// The second half of a double click would ask again for what is done, such as to erase a character that is gone.
// Not every browser counts a finger's taps, so those are told by their time and place.
function isSecondClick(event, first) {
  const isNear = first?.pointerType === "touch" && Math.hypot(event.x - first.x, event.y - first.y) < 24;
  return event.detail > 1 || (isNear && event.timeStamp - first.timeStamp < 350);
}

let lastSubmit = null;
addEventListener("click", (event) => {
  const form = event.target.closest("[type=submit]")?.form;
  if (form && isSecondClick(event, lastSubmit) && !form.matches("#wizard-form")) event.preventDefault();
  lastSubmit = form ? event : null;
});

// Where the first half closed a dialog, the second would press whatever lay under it.
let lastInDialog = null;
addEventListener("click", (event) => {
  const first = lastInDialog;
  const dialog = event.target.closest(":popover-open");
  lastInDialog = dialog && { dialog, event };
  if (first && !first.dialog.matches(":popover-open") && isSecondClick(event, first.event)) {
    event.preventDefault();
    event.stopImmediatePropagation();
  }
}, { capture: true });

// Returns the HTML of a fragment, or null if the request failed or something else answered, such as the sign-in page.
async function fetchFragment(url, signal) {
  try {
    const response = await fetch(url, { headers: { "HX-Request": "true" }, signal });
    return response.headers.has("Musterbook-Fragment") ? await response.text() : null;
  } catch {
    return null;
  }
}

// Says that a form or a link is being worked on, such as an import or a PDF. frame.css holds it back until the wait can
// be felt. A new page ends it. A download leaves this one, and tells of itself only by a cookie.
function showWorking(event) {
  if (event.defaultPrevented || !navigator.cookieEnabled) return;
  hideWorking();
  const note = Object.assign(document.createElement("p"), { className: "wait-note", textContent: "Working…" });
  note.setAttribute("role", "status");
  note.append(document.createElement("progress"));
  document.body.append(note);
  hideWorkingIfStopped(event);
  const hideOnStopButton = ({ signal }) => signal.addEventListener("abort", () => note.remove());
  window.navigation?.addEventListener("navigate", hideOnStopButton, { once: true });

  document.cookie = "musterbook_download=; path=/; max-age=0";
  const watch = setInterval(() => {
    if (document.cookie.includes("musterbook_download=")) note.remove();
    if (!note.isConnected) clearInterval(watch);
  }, 100);
}

function hideWorking() {
  document.querySelector(".wait-note")?.remove();
}

// The page also stays when a later listener stops the event, and may when one asks first.
function hideWorkingIfStopped(event) {
  setTimeout(() => event.defaultPrevented && hideWorking());
}

addEventListener("submit", showWorking);
addEventListener("click", (event) => {
  const link = event.target.closest("a[href]:not([target])");
  if (link?.origin !== location.origin || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
  const isJump = link.href.includes("#") && link.pathname === location.pathname && link.search === location.search;
  if (!isJump) showWorking(event);
});
addEventListener("beforeunload", hideWorkingIfStopped);

// Ask before leaving a page on which a `data-guard` form holds unsaved input. Sending that form does not ask, and
// neither does a `data-discard` link.
{
  let leavingWith = null;

  const isChanged = (control) => {
    if (control.closest("[role=search]")) return false;
    if (control.matches("select")) {
      return control.selectedIndex !== Math.max([...control.options].findIndex((each) => each.defaultSelected), 0);
    }
    if (control.matches("[type=checkbox], [type=radio]")) return control.checked !== control.defaultChecked;
    return control.value !== control.defaultValue;
  };
  // A page that answers a POST shows input that was refused, previewed or left over.
  const isUnsaved = (form) =>
    form.closest("[data-posted]") || [...form.querySelectorAll("input, select, textarea")].some(isChanged);
  const wouldLoseInput = () =>
    [...document.querySelectorAll("form[data-guard]")].some((form) => form !== leavingWith && isUnsaved(form));

  addEventListener("submit", (event) => {
    if (!event.defaultPrevented) leavingWith = event.target;
  });
  addEventListener("click", (event) => {
    leavingWith = event.target.closest("[data-discard]")?.closest("form");
  });
  addEventListener("beforeunload", (event) => {
    if (wouldLoseInput()) event.preventDefault();
    leavingWith = null;
  });
}

// In a form of several parts, Enter in a box presses the button of that box's part.
addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || event.isComposing || !event.target.matches("[data-part] input")) return;
  event.preventDefault();
  event.target.closest("[data-part]").querySelector("[type=submit]").click();
});

for (const button of document.querySelectorAll("[data-copy]")) {
  button.hidden = !navigator.clipboard;
  button.addEventListener("click", async () => {
    await navigator.clipboard.writeText(document.getElementById(button.dataset.copy).value);
    button.textContent = "Copied";
  });
}

// Tell whether every word of a query is in a text, whatever its case, accents and order. This is the twin of
// `matches_search` in rulesets/core/search.py, and a test holds the two to the same answers.
function matchesSearch(query, text) {
  const plain = { æ: "ae", œ: "oe", ø: "o", ł: "l", đ: "d", ð: "d", þ: "th", ħ: "h", ı: "i", ß: "ss", ς: "σ" };
  const fold = (words) =>
    words
      .normalize("NFKD")
      .toLowerCase()
      .replace(/[\u0300-\u036f\u0591-\u05c7\u064b-\u065f\u200c\u200d'‘’ʼ"“”]/g, "")
      .normalize("NFC")
      .replace(/[-‐–—,]/g, " ")
      .replace(/[^ -~]/g, (letter) => plain[letter] ?? letter);
  const folded = fold(text);
  return fold(query).split(/\s+/).every((word) => folded.includes(word));
}

// The server writes times in UTC. play.js calls this again after each answer.
// Making a format is slow, so each is made once.
const timeFormats = {};
function showLocalTimes() {
  for (const time of document.querySelectorAll("time")) {
    const at = new Date(time.dateTime);
    const year = at.getFullYear() === new Date().getFullYear() ? undefined : "numeric";
    const parts = { year, day: "numeric", month: "short", hour: "numeric", minute: "2-digit" };
    timeFormats[year] ??= new Intl.DateTimeFormat(undefined, parts);
    const text = timeFormats[year].format(at);
    if (time.textContent !== text) time.textContent = text;
  }
}
showLocalTimes();

// These come last, because a browser that is set to store nothing throws on the first use of localStorage.

// Signing out clears what the sheets have kept on this device: see kept.js and offline.js.
addEventListener("submit", async (event) => {
  if (!event.target.matches("[data-signs-out]")) return;
  const isUnsent = Object.keys(localStorage).some((key) => key.startsWith(`unsent ${document.body.dataset.user} `));
  event.preventDefault();
  if (isUnsent && !confirm("Some changes on this device have not reached the server. Sign out and lose them?")) return;
  localStorage.clear();
  await window.caches?.delete("sheets");
  event.target.submit();
});

// One account's sheets must not open for the next, if the first never signed out.
if (document.body.dataset.user && localStorage.getItem("user") !== document.body.dataset.user) {
  localStorage.setItem("user", document.body.dataset.user);
  window.caches?.delete("sheets");
}
