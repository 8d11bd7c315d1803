// A long career is slow to replay, so its history comes with some entries pending. They are fetched here, from the top.
// If that fails, their links stay, and lead to the whole page.

(async () => {
  for (const link of document.querySelectorAll("[data-entry]")) {
    const html = await fetchFragment(link.dataset.entry);
    if (html === null) return;
    link.parentElement.outerHTML = html;
    showLocalTimes();
  }
})();
