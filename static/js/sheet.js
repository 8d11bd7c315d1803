// The parts of a sheet on a phone, the search of the table's list, and rolls that are made with real dice.
(() => {
  const SEARCH_PAUSE = 200;
  const sheet = document.getElementById("sheet");

  // Parts. Without JavaScript they stand one below another, and the bar's links jump to them.

  const links = [...sheet.querySelectorAll(".pane-bar a")];

  function showPane(hash) {
    const current = links.find((link) => link.hash === hash) ?? links[0];
    document.documentElement.dataset.showing = current.hash.slice(1);
    for (const link of links) link.ariaCurrent = link === current ? "true" : null;
  }

  sheet.addEventListener("click", (event) => {
    const hash = event.target.closest("a[href^='#']")?.hash;
    if (!links.some((link) => link.hash === hash) || !links[0].offsetWidth) return;
    event.preventDefault();
    history.replaceState(null, "", hash);
    showPane(hash);
    scrollTo(0, 0);
  });
  addEventListener("hashchange", () => showPane(location.hash));
  showPane(location.hash);

  // A new share link is shown at once. By "load", a browser that needs the popover polyfill has it.
  if (location.hash === "#share") {
    addEventListener("load", () => document.getElementById("share")?.showPopover());
    history.replaceState(null, "", location.pathname);
  }

  // The table's list

  const search = document.getElementById("shop-search");
  let searchTimer = null;

  function filterList() {
    const rows = [...document.querySelectorAll("#shop-list label")];
    for (const row of rows) {
      row.hidden = !matchesSearch(search.value, row.dataset.search);
      // What is out of sight must not be bought.
      if (row.hidden) row.control.checked = false;
    }
    document.getElementById("shop-empty").hidden = rows.some((row) => !row.hidden);
  }

  async function fetchList() {
    const query = search.value;
    const html = await fetchFragment(`${search.dataset.url}?${new URLSearchParams({ q: query })}`);
    if (html === null || search.value !== query) return;
    document.getElementById("shop-list").innerHTML = html;
    filterList();
  }

  search?.addEventListener("input", () => {
    filterList();
    clearTimeout(searchTimer);
    if (search.dataset.url) searchTimer = setTimeout(fetchList, SEARCH_PAUSE);
  });

  // Real dice

  const prompt = document.getElementById("dice-prompt");
  if (!prompt) return;
  const faces = document.getElementById("prompt-faces");
  let roll = null;

  function ask({ detail }) {
    roll = detail;
    document.getElementById("prompt-label").textContent = roll.label;
    document.getElementById("prompt-formula").textContent = roll.formula;
    prompt.reset();
    prompt.hidden = false;
    if (document.getElementById("real-dice")?.checked) faces.focus();
  }

  document.addEventListener("play:unrolled", ask);
  document.addEventListener("play:roll", (event) => {
    prompt.hidden = true;
    // `navigator.onLine` would not do: it is false on a computer that has no network and is its own server.
    const isCutOff = playQueue.failure && playQueue.isBusy;
    if (!isCutOff && !document.getElementById("real-dice")?.checked) return;
    event.preventDefault();
    ask(event);
  });
  prompt.addEventListener("submit", (event) => {
    event.preventDefault();
    prompt.hidden = true;
    roll.send(faces.value);
  });
  document.getElementById("prompt-close").addEventListener("click", () => (prompt.hidden = true));
  document.addEventListener("submit", ({ target, submitter }) => {
    if (target !== prompt && submitter?.dataset.formula === undefined) prompt.hidden = true;
  });
})();
