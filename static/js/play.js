// Keeps a play page live. No rule is known here: the server answers each press with the page as it now stands.
//
// Presses and polls wait in one queue and go one at a time, so an old answer never overwrites a newer one. A failed
// press is sent again unchanged, under the same token, so the server can tell if it had arrived after all.
(() => {
  const POLL = 2_000, TYPING_PAUSE = 600, TIMEOUT = 15_000, LONGEST_WAIT = 8_000;
  const byId = (id) => document.getElementById(id);
  const [table, trouble, notes] = ["table", "trouble", "notes"].map(byId);
  const queue = []; // Of {url, body(), done(html, ok)}. A poll has no body.
  let busy = false, failures = 0, retry = null, pause = null, leaving = null;
  let unsaved = false; // The notes hold text that the server has not accepted.

  document.documentElement.classList.add("scripted");

  async function send() {
    const job = queue[0];
    if (busy || !job) return;
    busy = true;
    clearTimeout(retry);
    job.sent ??= job.body?.();
    // Signing in again in another tab changes the cookie, and the page's own token stops working.
    const csrf = document.cookie.match(/(?:^|; )musterbook_csrf=([^;]+)/)?.[1];
    if (csrf) job.sent?.set("csrfmiddlewaretoken", csrf);
    let response, html;
    try {
      const url = job.body ? job.url : `${job.url}?tag=${byId("tag").value}`;
      const options = { method: job.body ? "POST" : "GET", body: job.sent, headers: { "HX-Request": "true" } };
      response = await fetch(url, { ...options, signal: AbortSignal.timeout(TIMEOUT) });
      html = await response.text();
    } catch {
      response = null;
    }
    busy = false;
    const answered = response?.headers.has("Musterbook-Fragment");
    const hopeless = [400, 404, 413].includes(response?.status);
    if (answered || hopeless || !job.body) queue.shift();
    failures = answered ? 0 : failures + 1;
    trouble.textContent = answered ? "" : why(response, job.body && !hopeless);
    if (answered && response.status !== 204) job.done(html, response.ok);
    if (queue[0] === job) return (retry = setTimeout(send, Math.min(250 * 2 ** failures, LONGEST_WAIT)));
    if (queue.length) return send();
    if (leaving) location.assign(leaving);
    leaving = null;
  }

  function why(response, retrying) {
    const cause = !response ? "The server cannot be reached."
      : response.status === 404 ? "This is no longer yours to play: it was deleted, or has moved."
      : response.redirected || response.status === 403 ? "You are signed out. Sign in again in another tab."
      : "The server could not take that.";
    return `${cause} ${retrying ? "Your taps are kept, and we keep trying." : "This page may be behind."}`;
  }

  function enqueue(job) {
    queue.push(job);
    if (!failures || queue.length === 1) send();
  }

  function show(html) {
    Idiomorph.morph(table, html, {
      morphStyle: "innerHTML",
      callbacks: {
        beforeNodeMorphed(old, fresh) {
          if (!(old instanceof Element)) return true;
          if (old.matches("[data-number]") && old.textContent !== fresh.textContent) mark(old);
          if (old.matches("select")) {
            for (const option of fresh.options) option.toggleAttribute("selected", option.value === old.value);
            return old !== document.activeElement;
          }
          return !old.matches("[data-kept], input:not([type=hidden])");
        },
        beforeAttributeUpdated: (name) => name !== "open",
      },
    });
    localTimes();
  }

  function mark(number) {
    const glow = getComputedStyle(number).getPropertyValue("--glow");
    if (!matchMedia("(prefers-reduced-motion)").matches) number.animate({ backgroundColor: [glow, glow, "transparent"] }, 900);
  }

  table.addEventListener("submit", (event) => {
    const { target: form, submitter } = event;
    if (form === notes) return void (unsaved = false, clearTimeout(pause)); // Settling a clash loads the page afresh.
    event.preventDefault();
    const body = new URLSearchParams(new FormData(form, submitter));
    body.set("token", crypto.getRandomValues(new Uint32Array(2)).join("-"));
    if (table.querySelector("[name=secret]:checked")) body.set("secret", "on");
    // An amount or an Exploit is for one press only. It comes back if the press is refused.
    const once = [...form.querySelectorAll("[data-once]")].map((input) => {
      const property = input.type === "checkbox" ? "checked" : "value", was = input[property];
      input[property] = "";
      return () => (input[property] ||= was);
    });
    // Undo means the tap just before it, which the page may not have heard back about yet.
    const late = form.matches("[data-late]") && queue.some((job) => job.body);
    if (form.matches("[data-repeats]")) byId("undo")?.setAttribute("type", "submit");
    enqueue({
      url: form.getAttribute("action"),
      body() {
        if (late && byId("undo")?.value) body.set(submitter.name, byId("undo").value);
        return body;
      },
      done(html, ok) {
        show(html);
        if (ok) return;
        once.forEach((restore) => restore());
        table.querySelector(".refusal")?.scrollIntoView({ block: "nearest" });
      },
    });
  });

  table.addEventListener("click", (event) => {
    // Elsewhere a double click counts once. On a stepper it is two taps.
    if (event.target.closest("[data-repeats] button")) event.stopPropagation();
    if (event.target.id === "tick-party") {
      const boxes = [...table.querySelectorAll("#party [type=checkbox]")], tick = boxes.some((box) => !box.checked);
      for (const box of boxes) box.checked = tick;
    }
  });

  table.addEventListener("change", ({ target }) => {
    // One switch for the page, so that a roll from another tray does not go out in the open.
    if (target.name === "secret") for (const box of table.querySelectorAll("[name=secret]")) box.checked = target.checked;
    for (const other of target.dataset.group ? target.form.querySelectorAll("[data-group]") : []) {
      if (other !== target && other.dataset.group === target.dataset.group) other.checked = false;
    }
  });

  function saveNotes() {
    if (pause === null) return;
    clearTimeout(pause);
    pause = null;
    const job = {
      url: notes.getAttribute("action"),
      body: () => new URLSearchParams(new FormData(notes)),
      done(html, ok) {
        Idiomorph.morph(byId("notes-state"), html, { morphStyle: "innerHTML" });
        unsaved = !ok || job.sent.get("notes").replaceAll("\r\n", "\n") !== byId("notes-text").value;
        byId("notes-status").textContent = !ok ? "Not saved" : unsaved ? "Saving…" : "Saved";
      },
    };
    enqueue(job);
  }

  notes?.addEventListener("input", () => {
    unsaved = true;
    byId("notes-status").textContent = "Saving…";
    clearTimeout(pause);
    pause = setTimeout(saveNotes, TYPING_PAUSE);
  });
  notes?.addEventListener("change", saveNotes);

  function poll() {
    if (table.dataset.poll && !document.hidden && !queue.length) enqueue({ url: table.dataset.poll, done: show });
  }
  setInterval(poll, POLL);
  addEventListener("online", send);
  document.addEventListener("visibilitychange", () => (document.hidden ? saveNotes() : poll()));

  // Leaving waits for the queue.
  const waiting = () => queue.some((job) => job.body);
  document.addEventListener("click", (event) => {
    const link = event.target.closest("a[href]:not([href^='#'])");
    if (!link || !waiting() || failures || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    leaving = link.href;
  });
  addEventListener("beforeunload", (event) => (unsaved || waiting()) && event.preventDefault());
})();
