// Saves the wizard's form as it changes. No rule is known here: the server answers with the page as it now stands.
//
// Changes and button presses wait in one queue and are sent one at a time, in order. A failed one is sent again
// unchanged, under the same token, so the server can tell if it had arrived after all.
(() => {
  const TYPING_PAUSE = 500, SEARCH_PAUSE = 200, TIMEOUT = 15_000, UPLOAD_TIMEOUT = 180_000, LONGEST_WAIT = 8_000;
  const FOOT = 80; // Pixels at the bottom of the window that pinned things may cover.
  const [form, wizard, courier, status] = ["wizard-form", "wizard", "courier", "save-status"].map((id) => document.getElementById(id));

  const queue = []; // Of {answers: Map(question key -> its inputs' values), button, sent}.
  let pause = null, retry = null, failures = 0, busy = false;
  let destination = null; // Where to go once the queue is empty.
  let halfTyped = null; // A box that has been typed in and not yet left.

  const questionOf = (node) => (node instanceof Element ? node : node.parentElement)?.closest("[data-question]");
  const say = (state, text) => { status.dataset.state = state; status.textContent = text; };

  function valuesOf(question) {
    return [...question.querySelectorAll("input, select, textarea")]
      .filter((input) => questionOf(input) === question && !input.matches("[data-seen], [data-search]"))
      .filter((input) => input.checked || !["checkbox", "radio"].includes(input.type))
      .map((input) => [input.name, input.type === "file" ? input.files[0] : input.value]);
  }

  // Only a run of changes to one question shares a request, so the server meets all else in the player's order.
  function changed(input, wait = 0) {
    const question = input.matches("[data-search]") ? null : questionOf(input), key = question?.dataset.question;
    const last = queue.at(-1);
    if (!last || last.sent || last.button || last.key !== key) queue.push({ key, answers: new Map() });
    if (question) queue.at(-1).answers.set(key, valuesOf(question));
    sendAfter(wait);
  }

  function sendAfter(wait) {
    clearTimeout(pause);
    pause = wait ? setTimeout(sendAfter, wait, 0) : null;
    if (!failures && queue.length) say("saving", "Saving…");
    if (!wait) send();
  }

  function bodyOf(job) {
    for (const question of wizard.querySelectorAll("[data-refused], #editor")) {
      if (!job.answers.has(question.dataset.question)) job.answers.set(question.dataset.question, valuesOf(question));
    }
    const body = new FormData();
    body.set("token", crypto.getRandomValues(new Uint32Array(2)).join("-"));
    for (const [key, values] of job.answers) {
      for (const [name, value] of values) body.append(name, value);
      const seen = document.getElementById(`seen-${key}`);
      if (seen) body.set(seen.name, seen.value);
    }
    for (const search of wizard.querySelectorAll("[data-search]")) body.set(search.name, search.value);
    if (job.button?.name) body.set(job.button.name, job.button.value);
    return body;
  }

  async function send() {
    const job = queue[0];
    if (busy || !job) return;
    busy = true;
    clearTimeout(retry);
    job.sent ??= bodyOf(job);
    job.xhr = null;
    const upload = job.answers.has("portrait");
    courier.setAttribute("hx-encoding", upload ? "multipart/form-data" : "application/x-www-form-urlencoded");
    htmx.config.timeout = upload ? UPLOAD_TIMEOUT : TIMEOUT;
    // Signing in again in another tab changes the cookie, and the page's own token stops working.
    const csrf = document.cookie.match(/(?:^|; )musterbook_csrf=([^;]+)/)?.[1] ?? form.elements.csrfmiddlewaretoken.value;
    const request = { source: courier, target: wizard, swap: "morph:innerHTML", values: job.sent, headers: { "X-CSRFToken": csrf } };
    await htmx.ajax("POST", form.getAttribute("action"), request).catch(() => {});
    busy = false;
    const header = (name) => job.xhr?.getResponseHeader(name);
    destination = header("HX-Redirect") ?? destination;
    if (header("HX-Redirect") || header("Musterbook-Fragment")) succeeded(job);
    else failed(job.xhr);
  }

  function succeeded(job) {
    queue.shift();
    failures = 0;
    if (job.answers.has("portrait")) document.getElementById("portrait").value = "";
    const refused = job.xhr.status !== 200, fault = wizard.querySelector(".is-invalid, [role=alert]:not(:empty)");
    if (refused) destination = null;
    if (refused && job.button) fault?.scrollIntoView({ block: "center" });
    if (job.button?.value.startsWith("entry-open")) wizard.querySelector("#editor [name=entry-name]")?.focus();
    else if (job.focus && document.activeElement === document.body) refocus(job.focus);
    // What the answer added above a button must not push it out of a keyboard user's sight.
    else if (job.button && !refused) wizard.querySelector("button:focus-visible")?.scrollIntoView({ block: "nearest" });
    const news = document.getElementById("news");
    if (news?.getBoundingClientRect().bottom > innerHeight - FOOT) hint(news.textContent);
    if (queue.length) return pause || send();
    say(...(refused ? ["refused", "Not saved"] : ["saved", "Saved"]));
    if (destination) location.assign(destination);
    destination = null;
  }

  // The control that had the focus is gone, as a fix button is once it has worked.
  function refocus(around) {
    const near = document.getElementById(around)?.querySelector("input:not([type=hidden]), select, button");
    (near ?? document.getElementById("step-title")).focus({ preventScroll: true });
  }

  function failed(xhr) {
    const signedOut = xhr?.status === 403 || xhr?.status === 200;
    const why = signedOut ? "You are signed out"
      : xhr?.status === 404 ? "This character was deleted: restore it from the bin in another tab"
      : xhr?.status ? "The server could not save it" : "The server cannot be reached";
    if ([400, 413].includes(xhr?.status)) {
      queue.shift(); // Too large ever to succeed, and it must not hold up what follows.
      say("failed", "Not saved. That was too much to send: shorten it.");
      return send();
    }
    say("failed", `Not saved yet. ${why}. Your changes are kept here, and we keep trying.`);
    if (signedOut) status.append(document.getElementById("sign-in-again").content.cloneNode(true));
    retry = setTimeout(send, Math.min(500 * 2 ** failures++, LONGEST_WAIT));
  }

  courier.addEventListener("htmx:beforeOnLoad", (event) => {
    const xhr = (queue[0].xhr = event.detail.xhr);
    // htmx would leave at once, and lose whatever the player did while waiting.
    if (xhr.getResponseHeader("HX-Redirect")) event.preventDefault();
  });
  wizard.addEventListener("htmx:beforeSwap", ({ detail }) => {
    detail.shouldSwap = detail.xhr.getResponseHeader("Musterbook-Fragment") !== null;
    detail.isError = false;
  });
  addEventListener("online", send);

  // An answer must not overwrite what the player has done since it was asked for.
  function isHeld(node) {
    const question = questionOf(node), key = question?.dataset.question, active = document.activeElement;
    if (key === "editor") return !queue[0].button?.value.startsWith("entry-");
    const typing = (active === halfTyped || active.matches("[data-typing]")) && questionOf(active) === question;
    return Boolean(question) && (typing || queue.slice(1).some((job) => job.answers.has(key)));
  }
  Object.assign(Idiomorph.defaults.callbacks, {
    beforeNodeMorphed(old, fresh) {
      if (!(old instanceof Element)) return true;
      if (old.matches("[data-number]") && old.textContent !== fresh.textContent) mark(old);
      if (old.matches("[data-search]")) return false;
      // A held question keeps its fingerprint too, unless this very answer is what was saved.
      if (old.matches("[data-seen]")) {
        return !isHeld(old) || (queue[0].answers.has(questionOf(old).dataset.question) && fresh.dataset.seen !== "behind");
      }
      return !(old.matches("input, select, textarea") && isHeld(old));
    },
    beforeNodeRemoved: (old) => !(old instanceof Element && old.matches(".line") && isHeld(old)),
    beforeAttributeUpdated: (name, node, change) => !(name === "open" && (change === "remove" || node.matches(".group, .aside *"))),
  });

  function mark(number) {
    const glow = getComputedStyle(number).getPropertyValue("--glow");
    number.animate({ backgroundColor: [glow, glow, "transparent"] }, 1200);
  }

  // While saves are under way the page may be behind, so the server judges a press that looks closed.
  const isClosed = (control) => control.getAttribute("aria-disabled") === "true" && !queue.length;

  form.addEventListener("click", (event) => {
    const control = event.target.closest("button, input");
    if (!control) return;
    if (isClosed(control) || (event.detail > 1 && control.matches("[data-once]"))) {
      event.preventDefault();
      const why = control.title || control.closest("label, button").querySelector(".closed, .visually-hidden")?.textContent;
      if (why && isClosed(control)) hint(why);
    } else if (control.matches("[data-step], [data-set]")) {
      event.preventDefault();
      const input = document.getElementById(control.dataset.set) ?? control.parentElement.querySelector("input");
      const stepped = Math.max(Number(input.min), Number(input.value) + Number(control.dataset.step));
      input.value = control.dataset.set ? control.value : stepped;
      changed(input);
    }
  });

  function hint(text) {
    document.querySelector(".hint")?.remove();
    const toast = Object.assign(document.createElement("p"), { className: "hint", role: "status", textContent: text });
    form.append(toast);
    setTimeout(() => toast.remove(), 3000);
  }

  form.addEventListener("input", ({ target }) => {
    halfTyped = target;
    if (target.matches("[data-typing], [type=number]") && !target.closest("#editor")) changed(target, TYPING_PAUSE);
    else if (target.matches("[data-search]")) changed(target, SEARCH_PAUSE);
  });

  form.addEventListener("change", ({ target }) => {
    halfTyped = null;
    if (target.closest("#editor") || target.matches("[data-search]")) return;
    if (target.matches("[data-typing]")) return sendAfter(0); // Already queued as it was typed.
    if (target.type === "file" && !(target.files[0]?.size <= Number(target.dataset.most))) {
      document.getElementById("portrait-error").textContent = target.files.length ? target.dataset.tooHeavy : "";
      target.value = "";
      return;
    }
    changed(target);
  });

  form.addEventListener("submit", (event) => {
    event.preventDefault();
    const inEditor = event.submitter?.id === "enter" && document.activeElement.closest("#editor");
    const { name, value } = (inEditor ? document.getElementById("entry-save") : event.submitter) ?? {};
    const around = document.activeElement.closest(".question, #step-foot")?.id ?? "step-title";
    queue.push({ answers: new Map(), button: { name, value: value ?? "" }, focus: around });
    sendAfter(0);
  });

  // Leaving waits for the queue.
  document.addEventListener("click", (event) => {
    const link = event.target.closest("a[href]:not([href^='#'])");
    if (!link || !queue.length || failures || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    destination = link.href;
    sendAfter(0);
  });
  document.addEventListener("visibilitychange", () => sendAfter(0));
  addEventListener("beforeunload", (event) => queue.length && event.preventDefault());
})();
