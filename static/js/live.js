// Keeps a page up to date while it is visible. Its notice is templates/parts/live_notice.html.
//
// The page holds a tag of what it shows. `url?stream` sends the tag of what it would show now, at once and after each
// change, so nothing is missed between drawing the page and listening, or while the line was down. When the two
// differ, `url?tag=...` answers with the fragment.
//
// The options are:
//   url          The page's address.
//   readTag()    Returns the page's tag. Once that is empty, there is nothing more to wait for.
//   show(html)   Shows a fragment.
//   isBusy()     Tells whether a change of the user's own is on its way. Its answer comes first.
//   onGone()     Is called when the reader may no longer see the page, in place of the notice.
class LivePage {
  static SILENCE = 45_000; // The server repeats its event every 20 seconds.
  static TIMEOUT = 15_000;
  static FIRST_WAIT = 500;
  static LONGEST_WAIT = 10_000;
  static BUSY_WAIT = 50;

  #options;
  #source = null;
  #heardAt = 0;
  #heardTag = null; // What the stream last said, until the page has caught up with it.
  #failures = 0;
  #isFetching = false;
  #retryTimer = null;
  #busyTimer = null;

  constructor(options) {
    this.#options = { isBusy: () => false, ...options };
    const restart = () => {
      this.#failures = 0;
      this.#open();
    };
    // A browser allows six connections to a host, so a hidden tab gives its own up.
    document.addEventListener("visibilitychange", restart);
    addEventListener("online", restart);
    addEventListener("offline", restart);
    addEventListener("focus", () => this.#source || restart());
    addEventListener("pageshow", (event) => event.persisted && restart());
    addEventListener("pagehide", () => this.#close());
    // After sleep, or on a line that has dropped without a word, the stream still looks open.
    setInterval(() => this.#source && Date.now() - this.#heardAt > LivePage.SILENCE && restart(), 2_000);
    this.#showNotice("");
    this.#open();
  }

  #open() {
    this.#close();
    if (document.hidden || !this.#options.readTag()) return;
    const openedAt = Date.now();
    let hasAnswered = false;
    this.#heardAt = openedAt;
    this.#source = new EventSource(`${this.#options.url}?stream`);
    this.#source.onmessage = ({ data }) => {
      hasAnswered = true;
      this.#heardAt = Date.now();
      this.#heardTag = data;
      this.#showNotice("");
      this.#catchUp();
    };
    this.#source.onerror = () => {
      if (Date.now() - openedAt > LivePage.LONGEST_WAIT) this.#failures = 0;
      this.#openLater();
      // An EventSource does not say why it failed.
      if (!hasAnswered) this.#refresh();
    };
  }

  #close() {
    clearTimeout(this.#retryTimer);
    this.#source?.close();
    this.#source = null;
  }

  // The waits vary, so that not every page comes back at the same moment after a restart.
  #openLater() {
    this.#close();
    const wait = Math.min(LivePage.FIRST_WAIT * 2 ** this.#failures, LivePage.LONGEST_WAIT);
    this.#failures += 1;
    this.#retryTimer = setTimeout(() => this.#open(), wait * (0.5 + Math.random() / 2));
  }

  #catchUp() {
    const { readTag, isBusy } = this.#options;
    clearTimeout(this.#busyTimer);
    if (!readTag()) this.#close();
    else if (this.#heardTag === readTag()) this.#heardTag = null;
    else if (this.#heardTag && isBusy()) this.#busyTimer = setTimeout(() => this.#catchUp(), LivePage.BUSY_WAIT);
    else if (this.#heardTag) this.#refresh();
  }

  async #refresh() {
    if (this.#isFetching) return;
    const { readTag, isBusy, show } = this.#options;
    const tag = readTag();
    const heardTag = this.#heardTag;
    this.#heardTag = null;
    this.#isFetching = true;
    const reply = await this.#fetch(tag);
    this.#isFetching = false;
    if (!reply.isFragment) return this.#takeFailure(reply);

    this.#showNotice("");
    // The answer to a tap that was made meanwhile may be the newer of the two.
    if (isBusy() || readTag() !== tag) this.#heardTag ??= heardTag;
    else if (reply.status === 200) show(reply.text);
    this.#catchUp();
  }

  async #fetch(tag) {
    const query = new URLSearchParams(location.search);
    query.set("tag", tag);
    const controller = new AbortController();
    const timer = setTimeout(() => controller.abort(), LivePage.TIMEOUT);
    try {
      const headers = { "HX-Request": "true", "Musterbook-Shown": listShown() };
      const options = { headers, redirect: "manual", signal: controller.signal };
      const response = await fetch(`${this.#options.url}?${query}`, options);
      const { status, type } = response;
      const isFragment = response.ok && response.headers.has("Musterbook-Fragment");
      const isGone = response.headers.has("Musterbook-Not-Found");
      return { status, isFragment, isGone, isRedirect: type === "opaqueredirect", text: await response.text() };
    } catch {
      return { status: 0 };
    } finally {
      clearTimeout(timer);
    }
  }

  // Where access has ended, the page asks again only when the user comes back to it, perhaps from signing in.
  #takeFailure({ status, isGone, isRedirect }) {
    if (isGone) {
      this.#close();
      if (this.#options.onGone) return this.#options.onGone();
      this.#showNotice("What this page shows was deleted, or is no longer open to you.", "live-reload");
    } else if (isRedirect) {
      this.#close();
      this.#showNotice("You are signed out. This page may be behind.", "live-sign-in");
    } else {
      if (this.#source) this.#openLater();
      this.#showNotice(`The server ${status ? "is not answering" : "cannot be reached"}. This page may be behind.`);
    }
  }

  #showNotice(text, link) {
    const notice = document.getElementById("live-notice");
    const message = document.getElementById("live-message");
    // A screen reader reads a status out again each time that it is written.
    if (message.textContent !== text) message.textContent = text;
    notice.classList.toggle("shown", Boolean(text));
    for (const each of notice.querySelectorAll("a")) each.hidden = each.id !== link;
  }
}

// Names the elements that the server may leave out of its answer if they have not changed.
function listShown() {
  const MOST = 500; // A proxy refuses a header of more than 8 KB.
  const elements = [...document.querySelectorAll("[data-fingerprint]")].slice(0, MOST);
  return elements.map((each) => each.dataset.fingerprint).join(" ");
}

// A region with no script of its own is morphed in place, so that focus, scroll and open details stay.
for (const region of document.querySelectorAll("[data-live-region]")) {
  const callbacks = {
    beforeNodeMorphed: (old, fresh) => !fresh.matches?.("[data-kept]"),
    beforeAttributeUpdated: (name) => name !== "open",
  };
  new LivePage({
    url: location.pathname,
    readTag: () => region.querySelector("[data-tag]")?.value,
    show: (html) => Idiomorph.morph(region, html, { morphStyle: "innerHTML", callbacks }),
    // The page then says whether the user was removed or the campaign is gone.
    onGone: () => location.reload(),
  });
}
