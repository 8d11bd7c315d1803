// My characters shows what the search and the filters find as they change. Without this, their button does it.
{
  const TYPING_PAUSE = 200;
  const finder = document.getElementById("finder");
  let timer;
  let request;

  async function showMatches() {
    request?.abort();
    request = new AbortController();
    const query = new URLSearchParams([...new FormData(finder)].filter(([, value]) => value)).toString();
    const address = `${location.pathname}${query ? "?" : ""}${query}`;
    const found = document.getElementById("found");
    try {
      const answer = await fetch(address, { signal: request.signal });
      const page = new DOMParser().parseFromString(await answer.text(), "text/html");
      // The sign-in has ended, or this is somebody else's page. Going there shows which.
      if (!page.getElementById("found")) return location.assign(address);
      document.getElementById("found-list").replaceWith(page.getElementById("found-list"));
      found.replaceChildren(...page.getElementById("found").childNodes);
      history.replaceState(null, "", address);
    } catch (error) {
      if (error.name !== "AbortError") found.textContent = "The server cannot be reached, so this list is unchanged.";
    }
  }

  finder?.addEventListener("input", (event) => {
    clearTimeout(timer);
    timer = setTimeout(showMatches, event.target.matches("select") ? 0 : TYPING_PAUSE);
  });
}
