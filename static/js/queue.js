// The request queue of the wizard and of play. Its notice is templates/parts/queue_notice.html.
//
// Requests go one at a time and in order, so an old answer never overwrites a newer one. One that fails is sent again
// unchanged, under the same token, so the server can tell if it had arrived after all. One that cannot succeed is set
// aside until the user tries it again or discards it, so that it does not hold up the rest.
//
// A job is an object with these members:
//   url                  Where it goes.
//   makeBody()           Returns the FormData to post, or null to cancel the job. It is called when the job's turn
//                        comes. A job without it is a poll, which is a GET and is never sent again.
//   onAnswer(html, ok)   Shows the server's fragment. `ok` is false for a refusal.
//   label                Names the change to the user. A job without one changes nothing, and is never set aside.
//   findElements()       Returns what to mark as not saved while the job is set aside.
//   isKept               The device keeps it through a reload, so leaving the page loses nothing.
//   onUnreachable()      With this, the job is given up when it gets no answer, since it would be of no use later.
//   onSetAside(), onTryAgain() and onDiscard() are optional.

class RequestQueue {
  static TIMEOUT = 15_000;
  static UPLOAD_TIMEOUT = 180_000;
  static FIRST_WAIT = 500;
  static LONGEST_WAIT = 8_000;

  jobs = []; // The first may be on its way.
  setAside = [];
  failure = null; // Why the latest request got no answer, as diagnose() returns it.

  #onChange;
  #findUnsaved;
  #sending = false;
  #mayLeave = false; // The user has agreed to lose what is not saved.
  #pauseTimer = null;
  #retryTimer = null;
  #destination = null; // Where to go once the queue is empty.

  // `onChange` is called whenever the state of the queue may have changed. `findUnsaved` returns an element with
  // input that is neither saved nor on its way, if there is one.
  constructor(onChange = () => {}, findUnsaved = () => null) {
    this.#onChange = onChange;
    this.#findUnsaved = findUnsaved;
    document.getElementById("queue-try-again").addEventListener("click", () => this.#tryAgain());
    document.getElementById("queue-discard").addEventListener("click", () => this.#discard());
    document.addEventListener("click", (event) => this.#delayLink(event));
    document.addEventListener("visibilitychange", () => this.#hurry());
    addEventListener("online", () => this.#hurry());
    addEventListener("beforeunload", (event) => {
      if (!this.#mayLeave && (this.#couldLose || findUnsaved())) event.preventDefault();
    });
  }

  get hasPosts() {
    return this.jobs.some((job) => job.makeBody);
  }

  get #couldLose() {
    return this.setAside.length > 0 || this.jobs.some((job) => job.makeBody && !job.isKept);
  }

  // Takes a job out, unless it has been sent and so may have arrived. Returns whether it did.
  cancel(job) {
    if (job.body || !this.jobs.includes(job)) return false;
    this.jobs.splice(this.jobs.indexOf(job), 1);
    this.#showState();
    return true;
  }

  // `failure` has the `reason`, and may `offerSignIn`.
  putAside(job, failure) {
    job.failure = failure;
    this.setAside.push(job);
    job.onSetAside?.();
  }

  add(job, pause = 0) {
    this.jobs.push(job);
    this.sendAfter(pause);
  }

  // Holds back the last job for `pause` milliseconds, so that more typing can join it.
  sendAfter(pause) {
    clearTimeout(this.#pauseTimer);
    this.#pauseTimer = pause ? setTimeout(() => this.sendAfter(0), pause) : null;
    this.#showState();
    this.#sendNext();
  }

  // Drops the jobs that were set aside and that a newer one replaces.
  forget(isReplaced) {
    this.setAside = this.setAside.filter((job) => !isReplaced(job));
    this.#showState();
  }

  async #sendNext() {
    const job = this.jobs[0];
    const paused = this.#pauseTimer && this.jobs.length === 1;
    if (!job || paused || this.#sending || this.#retryTimer) return;
    this.#sending = true;
    if (job.makeBody) job.body ??= this.#prepareBody(job);
    const reply = job.body === null ? null : await this.#fetch(job);
    this.#sending = false;

    if (!reply) this.jobs.shift();
    else if (this.#isAnswer(reply)) this.#takeAnswer(job, reply);
    else this.#takeFailure(job, this.#diagnose(reply));

    this.#showState();
    if (this.jobs.length) this.#sendNext();
    else this.#leaveIfAsked();
  }

  #prepareBody(job) {
    const body = job.makeBody();
    job.token ??= crypto.getRandomValues(new Uint32Array(2)).join("-");
    job.failures = 0;
    job.triesUsed = 0;
    body?.set("token", job.token);
    body?.delete("csrfmiddlewaretoken");
    return body;
  }

  // Returns {status, headers, redirected, text}, with a status of 0 if no whole reply came.
  async #fetch(job) {
    const isUpload = job.body && [...job.body.values()].some((value) => value instanceof File);
    const request = new AbortController();
    const timer = setTimeout(() => request.abort(), isUpload ? RequestQueue.UPLOAD_TIMEOUT : RequestQueue.TIMEOUT);
    try {
      const response = await fetch(job.url, {
        method: job.body ? "POST" : "GET",
        body: job.body && !isUpload ? new URLSearchParams(job.body) : job.body,
        headers: { "HX-Request": "true", "X-CSRFToken": this.#readCsrfCookie(), "Musterbook-Shown": listShown() },
        signal: request.signal,
      });
      const { status, headers, redirected } = response;
      return { status, headers, redirected, text: await response.text() };
    } catch {
      return { status: 0, headers: new Headers() };
    } finally {
      clearTimeout(timer);
    }
  }

  // Signing in again in another tab changes the cookie, and the token that the page came with stops working.
  #readCsrfCookie() {
    return document.cookie.match(/(?:^|; )musterbook_csrf=([^;]+)/)?.[1] ?? "";
  }

  // A sign-in page or a proxy's page has neither header. A redirect can end in a real fragment although nothing was
  // saved: the sign-in page sends back a user who has signed in meanwhile.
  #isAnswer({ status, headers, redirected }) {
    return !redirected && status < 500 && (headers.has("Musterbook-Fragment") || headers.has("HX-Redirect"));
  }

  #takeAnswer(job, { status, headers, text }) {
    const ok = status < 400;
    this.jobs.shift();
    this.failure = null;
    if (!ok) this.#destination = null;
    if (headers.has("HX-Redirect")) this.#destination = headers.get("HX-Redirect");
    else if (status !== 204) job.onAnswer(text, ok);
  }

  // Returns why a reply is no answer, and how many `tries` a request gets that ends this way.
  #diagnose(reply) {
    const { status } = reply;
    if (status === 0) {
      return { tries: Infinity, reason: "The server cannot be reached." };
    }
    if (reply.redirected || status === 401 || (status === 403 && !this.#readCsrfCookie())) {
      return { tries: Infinity, reason: "You are signed out.", offerSignIn: true };
    }
    if (status < 400) {
      return { tries: Infinity, reason: "Something else answered for the server, such as a Wi-Fi sign-in page." };
    }
    if ([502, 503, 504, 507].includes(status)) {
      const reason = ([503, 507].includes(status) && this.#readMessage(reply)) || "The server is not answering.";
      return { tries: Infinity, reason, retryAfter: this.#readRetryAfter(reply) };
    }
    if (status >= 500) {
      return { tries: 3, reason: "The server ran into an error." };
    }
    if (status === 404) {
      // The server does not say which, since that would tell a stranger what exists.
      const reason = "What this page shows was deleted, or is not open to the account that is signed in now.";
      return { tries: 1, reason, offerSignIn: true };
    }
    if (status === 400 || status === 413) {
      return { tries: 1, reason: "The server could not read it. If it is very long, shorten it." };
    }
    return { tries: 1, reason: `The server turned it down (error ${status}).` };
  }

  // Our own 503 or 507 names the busy database or the full disk in plain text. A proxy's page is not shown.
  #readMessage({ headers, text }) {
    return headers.get("Content-Type")?.startsWith("text/plain") ? text.trim().slice(0, 300) : "";
  }

  // Returns milliseconds. The header holds either seconds or a date.
  #readRetryAfter({ headers }) {
    const value = headers.get("Retry-After") ?? "0";
    const wait = /^\d+$/.test(value) ? value * 1000 : Date.parse(value) - Date.now();
    return wait > 0 ? wait : 0;
  }

  #takeFailure(job, failure) {
    this.failure = failure;
    if (!job.makeBody) {
      this.jobs.shift();
      if (failure.retryAfter) this.#retryAfter(failure.retryAfter);
      return;
    }
    if (failure.tries === Infinity && job.onUnreachable) {
      this.jobs.shift();
      job.onUnreachable();
      return;
    }
    if (failure.tries !== Infinity) job.triesUsed += 1;
    if (job.triesUsed < failure.tries) {
      const backOff = Math.min(RequestQueue.FIRST_WAIT * 2 ** job.failures, RequestQueue.LONGEST_WAIT);
      job.failures += 1;
      this.#retryAfter(Math.max(backOff, failure.retryAfter ?? 0));
      return;
    }
    this.jobs.shift();
    if (job.label) {
      this.failure = null;
      this.putAside(job, failure);
    }
  }

  #retryAfter(wait) {
    this.#retryTimer = setTimeout(() => {
      this.#retryTimer = null;
      this.#sendNext();
    }, wait);
  }

  // The network is back, or the user is leaving the tab or coming back from signing in.
  #hurry() {
    if (!this.failure?.retryAfter) {
      clearTimeout(this.#retryTimer);
      this.#retryTimer = null;
    }
    if (this.jobs.length) this.sendAfter(0);
  }

  #tryAgain() {
    for (const job of this.setAside.splice(0)) {
      delete job.body;
      job.onTryAgain?.();
      this.jobs.push(job);
    }
    this.sendAfter(0);
  }

  #discard() {
    for (const job of this.setAside.splice(0)) job.onDiscard?.();
    this.#showState();
  }

  // A link waits for the queue. If the queue is stuck, the user is asked instead.
  #delayLink(event) {
    const link = event.target.closest("a[href]:not([href^='#'], [target])");
    if (!link || event.ctrlKey || event.metaKey) return;
    if (this.hasPosts && !this.failure) {
      event.preventDefault();
      this.#destination = link.href;
      this.sendAfter(0);
    } else if (!this.#confirmLeaving()) {
      event.preventDefault();
    }
  }

  // An iPhone ignores beforeunload, so links ask by themselves.
  #confirmLeaving() {
    const unsaved = this.#findUnsaved();
    if (!this.#couldLose && !unsaved) return true;
    this.#mayLeave = confirm("Something on this page is not saved. Leave the page and lose it?");
    if (!this.#mayLeave) unsaved?.scrollIntoView({ block: "center" });
    return this.#mayLeave;
  }

  #leaveIfAsked() {
    const destination = this.#destination;
    this.#destination = null;
    if (!destination) return;
    if (this.setAside.length) document.getElementById("queue-try-again").focus();
    else if (this.#confirmLeaving()) location.assign(destination);
  }

  #showState() {
    const failure = this.failure ?? this.setAside.at(-1)?.failure;
    const message = document.getElementById("queue-message");
    const text = failure ? this.#describe(failure) : "";
    // A screen reader reads an alert out again each time that it is written.
    if (message.textContent !== text) message.textContent = text;
    document.getElementById("queue-notice").classList.toggle("shown", Boolean(failure));
    document.getElementById("queue-sign-in").hidden = !failure?.offerSignIn;
    document.getElementById("queue-try-again").hidden = !this.setAside.length;
    document.getElementById("queue-discard").hidden = !this.setAside.length;

    for (const element of document.querySelectorAll("[data-unsaved]")) delete element.dataset.unsaved;
    for (const element of this.setAside.flatMap((job) => job.findElements())) element.dataset.unsaved = "Not saved";
    this.#onChange();
  }

  #describe({ reason }) {
    if (this.failure && this.hasPosts) return `Not saved yet. ${reason} We keep your changes here, and keep trying.`;
    if (!this.setAside.length) return `${reason} This page may be behind.`;
    const labels = new Set(this.setAside.map((job) => job.label));
    return `Not saved: ${[...labels].join(", ")}. ${reason}`;
  }
}

// Makes a number glow if a morph is about to change it.
function glowIfChanged(element, replacement) {
  if (!element.matches("[data-number]") || element.textContent === replacement.textContent) return;
  if (matchMedia("(prefers-reduced-motion)").matches) return;
  const glow = getComputedStyle(element).getPropertyValue("--glow");
  element.animate({ backgroundColor: [glow, glow, "transparent"] }, 1000);
}
