// A region marked data-live polls through htmx and is morphed in place, so focus, scroll and open details stay.
for (const region of document.querySelectorAll("[data-live]")) {
  region.addEventListener("htmx:beforeRequest", (event) => {
    if (event.target === region && document.hidden) event.preventDefault();
  });
  region.addEventListener("htmx:beforeSwap", ({ detail }) => {
    // Our own "not found" means that the user was removed or the campaign is gone, and the page will say which.
    if (detail.xhr.status === 404 && detail.xhr.responseText.includes('id="not-found"')) location.reload();
    // Anything else is a sign-in or error page. The region stays as it was, and the next poll tries again.
    if (!detail.xhr.getResponseHeader("Musterbook-Fragment")) detail.shouldSwap = false;
  });
}
Idiomorph.defaults.ignoreActiveValue = true;
Idiomorph.defaults.callbacks.beforeAttributeUpdated = (name) => name !== "open";
