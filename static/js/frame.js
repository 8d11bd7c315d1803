// Conveniences on every page. Each page works without them.

// A page from the back button's memory would show old answers and reuse its one-time tokens.
addEventListener("pageshow", (event) => {
  if (event.persisted) location.reload();
});

// The second half of a double click would ask again for what is done, such as to erase a character that is gone.
addEventListener("click", (event) => {
  if (event.detail > 1 && event.target.closest("form:not(#wizard-form) [type=submit]")) event.preventDefault();
});

for (const button of document.querySelectorAll("[data-copy]")) {
  button.hidden = !navigator.clipboard;
  button.addEventListener("click", async () => {
    await navigator.clipboard.writeText(document.getElementById(button.dataset.copy).value);
    button.textContent = "Copied";
  });
}

// The server writes times in UTC. play.js calls this again after each answer.
function showLocalTimes() {
  for (const time of document.querySelectorAll("time")) {
    const at = new Date(time.dateTime);
    const year = at.getFullYear() === new Date().getFullYear() ? undefined : "numeric";
    const format = { year, day: "numeric", month: "short", hour: "numeric", minute: "2-digit" };
    time.textContent = at.toLocaleString(undefined, format);
  }
}
showLocalTimes();
