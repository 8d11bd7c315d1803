// The request queue of the wizard and of play. Its notice is templates/parts/queue_notice.html.
//
// Requests go one at a time and in order, so an old answer never overwrites a newer one. One that fails is sent again
// unchanged, under the same token, so the server can tell if it had arrived after all. One that cannot succeed is set
// aside until the user tries it again or discards it, so that it does not hold up the rest.
//
// The exception is a run of jobs that `joins`. Each goes at once, in a request that also holds those before it that
// are unanswered. The server does them in order and each only once, and only the latest request's answer is shown.
//
// A job is an object with these members:
//   url                  Where it goes.
//   makeBody()           Returns the FormData to post, or null to cancel the job. It is called when the job's turn
//                        comes.
//   onAnswer(html, ok, jobs)
//                        Shows the server's fragment. `ok` is false for a refusal. Of `jobs` that went together, only
//                        the last is called.
//   onMove(html, url)    Shows a fragment that belongs at another address, which the wizard's Next brings.
//   isMove               It asks for another page or step, and so overrules any earlier wish to go somewhere.
//   joins                It may share a request with its neighbours, if they go to the same address.
//   wasSent              An earlier page has sent it, so it may have arrived.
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
  static MOST_JOINED = 20; // The server's limit is MOST_PRESSES in characters/ui/play_forms.py.
  static MOST_OPEN = 4; // Of a browser's six connections to a host.

  jobs = []; // The first ones may be on their way.
  setAside = [];
  failure = null; // Why the latest request got no answer, as diagnose() returns it.

  #onChange;
  #findUnsaved;
  #awaited = null; // The jobs of the latest request, while it is on its way.
  #openRequests = 0;
  #awaitsOvertaken = false; // Nothing goes until the open requests have ended.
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

  get isBusy() {
    return this.jobs.length > 0;
  }

  get #couldLose() {
    return this.setAside.length > 0 || this.jobs.some((job) => !job.isKept);
  }

  // Takes a job out, unless it has been sent and so may have arrived. Returns whether it did.
  cancel(job) {
    if (job.body || job.wasSent || !this.jobs.includes(job)) return false;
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
    if (job.isMove) this.#destination = null;
    this.jobs.push(job);
    this.sendAfter(pause);
  }

  // Holds back the last job for `pause` milliseconds, so that more typing can join it.
  sendAfter(pause) {
    clearTimeout(this.#pauseTimer);
    this.#pauseTimer = pause ? setTimeout(() => this.sendAfter(0), pause) : null;
    this.#sendNext();
    this.#showState();
  }

  // Drops the jobs that were set aside and that a newer one replaces.
  forget(isReplaced) {
    if (!this.setAside.some(isReplaced)) return;
    this.setAside = this.setAside.filter((job) => !isReplaced(job));
    this.#showState();
  }

  // The page now shows something else, and the user has agreed to lose what was set aside.
  startAfresh() {
    this.setAside = [];
    this.#mayLeave = false;
  }

  async #sendNext() {
    const paused = this.#pauseTimer && this.jobs.length === 1;
    this.#awaitsOvertaken &&= this.#openRequests > 0;
    if (!this.jobs.length || paused || this.#retryTimer || this.#awaitsOvertaken) return;
    if (this.#awaited && !this.#canOvertake()) return;
    const jobs = this.#gatherJobs();
    if (jobs.length) {
      this.#awaited = jobs;
      this.#openRequests += 1;
      const reply = await this.#fetch(jobs);
      this.#openRequests -= 1;
      if (this.#awaited !== jobs) return this.#sendNext();
      this.#awaited = null;
      this.#takeReply(jobs, reply);
    }
    this.#showState();
    if (this.jobs.length) this.#sendNext();
    else this.#leaveIfAsked();
  }

  // Tells whether a job waits that could go now, with those that are on their way.
  #canOvertake() {
    return this.#openRequests < RequestQueue.MOST_OPEN && this.#canJoin(this.#awaited.length);
  }

  // While requests fail, a job that has never been sent stays behind, where it can still be cancelled.
  #canJoin(place) {
    const [first] = this.jobs;
    const job = this.jobs[place];
    const isAlike = first.joins && job?.joins && job.url === first.url;
    return isAlike && place < RequestQueue.MOST_JOINED && (!this.failure || job.body || job.wasSent);
  }

  // Returns the jobs of the next request, each with its body, and drops those that have cancelled themselves.
  #gatherJobs() {
    let count = 0;
    while (count ? this.#canJoin(count) : this.jobs.length) {
      const job = this.jobs[count];
      job.body ??= this.#prepareBody(job);
      if (job.body) count += 1;
      else this.jobs.splice(count, 1);
    }
    return this.jobs.slice(0, count);
  }

  #takeReply(jobs, reply) {
    const failure = this.#isAnswer(reply) ? null : this.#diagnose(reply);
    if (jobs.length > 1 && reply.status >= 400 && failure?.tries !== Infinity) {
      // One of them was turned down. Sent singly, each gets its own answer. A refusal leaves no receipt, so a request
      // that was held up on its way could still do that job after the later ones, unless they wait for it.
      for (const job of jobs) job.joins = false;
      this.#awaitsOvertaken = true;
    } else if (failure) {
      this.#takeFailure(jobs[0], failure);
    } else {
      this.#takeAnswer(jobs, reply);
    }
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
  async #fetch(jobs) {
    const job = jobs.at(-1);
    const isUpload = [...job.body.values()].some((value) => value instanceof File);
    const body = isUpload ? job.body : new URLSearchParams(job.body);
    for (const earlier of jobs.slice(0, -1)) body.append("earlier", new URLSearchParams(earlier.body));
    const request = new AbortController();
    const timer = setTimeout(() => request.abort(), isUpload ? RequestQueue.UPLOAD_TIMEOUT : RequestQueue.TIMEOUT);
    try {
      const response = await fetch(job.url, {
        method: "POST",
        body,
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

  #takeAnswer(jobs, { status, headers, text }) {
    const ok = status < 400;
    const job = jobs.at(-1);
    const address = headers.get("HX-Push-Url");
    const redirect = headers.get("HX-Redirect");
    this.jobs.splice(0, jobs.length);
    this.failure = null;
    if (!ok) this.#destination = null;
    if ((address || redirect) && this.jobs.some((later) => later.isMove)) return;
    if (redirect) this.#destination = redirect;
    // What is not saved needs the page that it was entered on, and saving it may make this fragment stale.
    else if (address && (this.isBusy || this.#couldLose || this.#findUnsaved())) this.#destination ??= address;
    else if (address) job.onMove(text, address);
    else job.onAnswer(text, ok, jobs);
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
    if (this.isBusy && !this.failure) {
      event.preventDefault();
      this.#destination = link.href;
      this.sendAfter(0);
    } else if (!this.confirmLeaving()) {
      event.preventDefault();
    }
  }

  // An iPhone ignores beforeunload, so links ask by themselves.
  confirmLeaving() {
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
    else if (this.confirmLeaving()) location.assign(destination);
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
    if (this.failure && this.isBusy) return `Not saved yet. ${reason} We keep your changes here, and keep trying.`;
    if (!this.setAside.length) return `${reason} This page may be behind.`;
    const labels = new Set(this.setAside.map((job) => job.label));
    return `Not saved: ${[...labels].join(", ")}. ${reason}`;
  }
}

// Writes a number as the server does. Making a format is slow, so it is made once, and before the first tap.
const formatFigure = new Intl.NumberFormat("en", { maximumFractionDigits: 4 }).format;

// Makes a number glow if a morph is about to change it.
function glowIfChanged(element, replacement) {
  if (element.matches("[data-number]") && element.textContent !== replacement.textContent) glow(element);
}

function glow(element) {
  if (matchMedia("(prefers-reduced-motion)").matches) return;
  const colour = getComputedStyle(element).getPropertyValue("--strong-wash");
  element.animate({ backgroundColor: [colour, colour, "transparent"] }, 1000);
}
