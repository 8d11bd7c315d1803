// The fixes for a long career take a while to find, so the page comes without them and this fetches them afterwards.
// It goes around the queue, since no tap should wait for it.
const fetchFixes = (() => {
  const PAUSE = 250; // A run of taps looks for fixes only once, at its end.
  let search = null;

  async function find(links, signal) {
    await new Promise((resolve) => setTimeout(resolve, PAUSE));
    const html = await fetchFragment(links[0].href, signal);
    if (signal.aborted) return;
    if (html === null) return showSearching(links, false);
    const page = new DOMParser().parseFromString(html, "text/html");
    for (const link of links) {
      const buttons = page.getElementById(link.parentElement.id);
      if (buttons) Idiomorph.morph(link.parentElement, buttons);
      else link.remove();
    }
  }

  function showSearching(links, isSearching) {
    for (const link of links) {
      link.classList.toggle("disabled", isSearching);
      link.textContent = isSearching ? "Looking for fixes…" : "Look for fixes";
    }
  }

  // Call it whenever the wizard has been drawn. After a failure, the links are there to be followed by hand.
  return () => {
    search?.abort();
    const links = document.querySelectorAll("[data-finds-fixes]");
    if (!links.length) return;
    search = new AbortController();
    showSearching(links, true);
    find(links, search.signal);
  };
})();
