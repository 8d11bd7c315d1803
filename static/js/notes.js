// Saves a sheet's notes as they are typed. Until the server has them, the device keeps them too.
(() => {
  const TYPING_PAUSE = 600;

  const form = document.getElementById("notes");
  const box = document.getElementById("notes-text");
  const status = document.getElementById("notes-status");
  const keptNotes = new KeptChanges("notes");
  let savedText = box.value;
  let couldLose = false;
  let pauseTimer = null;

  function keep() {
    couldLose = !keptNotes.put("text", { text: box.value, seen: form.elements.seen.value });
  }

  function showSaved() {
    status.textContent = "Saved";
    couldLose = false;
    keptNotes.remove("text");
  }

  function save() {
    if (pauseTimer === null) return;
    clearTimeout(pauseTimer);
    pauseTimer = null;
    let sentText;
    playQueue.add({
      url: form.getAttribute("action"),
      label: "Notes",
      isNotes: true,
      isKept: !couldLose,
      makeBody() {
        playQueue.forget((older) => older.isNotes);
        sentText = box.value;
        return new FormData(form);
      },
      onAnswer(html, ok) {
        Idiomorph.morph(document.getElementById("notes-state"), html, { morphStyle: "innerHTML" });
        if (!ok) return (status.textContent = "Not saved");
        // The default is what the offline copy of the page holds.
        box.defaultValue = savedText = sentText;
        if (box.value === savedText) showSaved();
        else keep();
        document.dispatchEvent(new Event("play:shown"));
      },
      findElements: () => [form],
      onSetAside: () => (status.textContent = "Not saved"),
      onTryAgain: () => (status.textContent = "Saving…"),
      onDiscard() {
        box.value = savedText;
        showSaved();
      },
    });
  }

  function noteTyping() {
    status.textContent = "Saving…";
    keep();
    clearTimeout(pauseTimer);
    pauseTimer = setTimeout(save, TYPING_PAUSE);
  }

  form.addEventListener("input", noteTyping);
  form.addEventListener("change", save);
  document.addEventListener("visibilitychange", save);
  // Settling a clash posts the form itself, and loads the page afresh. That has to wait for a connection.
  form.addEventListener("submit", (event) => {
    if (playQueue.failure || document.querySelector("#live-notice.shown")) return event.preventDefault();
    showSaved();
    clearTimeout(pauseTimer);
    playQueue.forget((older) => older.isNotes);
  });
  addEventListener("beforeunload", (event) => {
    if (couldLose) event.preventDefault();
  });

  const [unsent] = keptNotes.list();
  if (unsent) {
    box.value = unsent.text;
    form.elements.seen.value = unsent.seen;
    noteTyping();
  }
})();
