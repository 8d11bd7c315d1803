// Keeps a play page live. No rule is known here: the server answers each press with the page as it now stands.
(() => {
  const POLL_INTERVAL = 2_000;
  const TYPING_PAUSE = 600;

  const table = document.getElementById("table");
  const queue = new RequestQueue();

  document.documentElement.classList.add("scripted");

  function showTable(html) {
    Idiomorph.morph(table, html, {
      morphStyle: "innerHTML",
      callbacks: {
        beforeNodeMorphed(old, fresh) {
          if (!(old instanceof Element)) return true;
          glowIfChanged(old, fresh);
          if (old.matches("select")) {
            for (const option of fresh.options) option.toggleAttribute("selected", option.value === old.value);
            return old !== document.activeElement;
          }
          return !old.matches("[data-kept], input:not([type=hidden])");
        },
        beforeAttributeUpdated: (name) => name !== "open",
      },
    });
    showLocalTimes();
  }

  function poll() {
    if (!table.dataset.poll || document.hidden || queue.jobs.length) return;
    queue.add({ url: `${table.dataset.poll}?tag=${document.getElementById("tag").value}`, onAnswer: showTable });
  }

  setInterval(poll, POLL_INTERVAL);
  document.addEventListener("visibilitychange", poll);

  // Presses

  // An amount or an Exploit is for one press only. It comes back if the press is refused or set aside.
  function takeOnceInputs(form) {
    const taken = [...form.querySelectorAll("[data-once]")].map((input) => {
      const property = input.type === "checkbox" ? "checked" : "value";
      return { input, property, value: input[property] };
    });
    function clear() {
      for (const { input, property, value } of taken) {
        if (input[property] === value) input[property] = "";
      }
    }
    function restore() {
      for (const { input, property, value } of taken) input[property] ||= value;
    }
    clear();
    return { clear, restore };
  }

  function queuePress(form, button) {
    const key = `${form.id} ${button?.name}=${button?.value}`;
    const body = new FormData(form, button);
    if (table.querySelector("[name=secret]:checked")) body.set("secret", "on");
    const onceInputs = takeOnceInputs(form);
    // Undo means the tap just before it, which the page may not have heard back about yet.
    let tapToUndo = form.matches("[data-late]") && queue.jobs.findLast((job) => job.key);
    if (form.matches("[data-repeats]")) document.getElementById("undo")?.setAttribute("type", "submit");

    queue.forget((older) => older.key === key);
    queue.add({
      key,
      url: form.getAttribute("action"),
      label: button?.ariaLabel || button?.textContent.trim() || "Your last tap",
      makeBody() {
        if (queue.setAside.includes(tapToUndo)) {
          queue.forget((older) => older === tapToUndo);
          return null;
        }
        const undo = document.getElementById("undo");
        if (tapToUndo && undo?.value) body.set(button.name, undo.value);
        tapToUndo = null;
        return body;
      },
      onAnswer(html, ok) {
        showTable(html);
        if (ok) return;
        onceInputs.restore();
        table.querySelector(".refusal")?.scrollIntoView({ block: "nearest" });
      },
      findElements: () => [form],
      onSetAside: onceInputs.restore,
      onTryAgain: onceInputs.clear,
      onDiscard: onceInputs.clear,
    });
  }

  table.addEventListener("submit", (event) => {
    if (event.target.id === "notes") return;
    event.preventDefault();
    queuePress(event.target, event.submitter);
  });

  table.addEventListener("click", (event) => {
    // Elsewhere a double click counts once. On a stepper it is two taps.
    if (event.target.closest("[data-repeats] button")) event.stopPropagation();
    if (event.target.id === "tick-party") {
      const boxes = [...table.querySelectorAll("#party [type=checkbox]")];
      const tick = boxes.some((box) => !box.checked);
      for (const box of boxes) box.checked = tick;
    }
  });

  table.addEventListener("change", ({ target }) => {
    // One switch for the page, so that a roll from another tray does not go out in the open.
    if (target.name === "secret") {
      for (const box of table.querySelectorAll("[name=secret]")) box.checked = target.checked;
    }
    if (target.dataset.group) {
      for (const other of target.form.querySelectorAll("[data-group]")) {
        if (other !== target && other.dataset.group === target.dataset.group) other.checked = false;
      }
    }
  });

  // Notes

  function saveNotesAsTyped(form) {
    const box = document.getElementById("notes-text");
    const status = document.getElementById("notes-status");
    let savedText = box.value;
    let unsaved = false;
    let pauseTimer = null;

    function setStatus(text) {
      status.textContent = text;
      unsaved = text !== "Saved";
    }

    function save() {
      if (pauseTimer === null) return;
      clearTimeout(pauseTimer);
      pauseTimer = null;
      let sentText;
      queue.add({
        url: form.getAttribute("action"),
        label: "Notes",
        isNotes: true,
        makeBody() {
          queue.forget((older) => older.isNotes);
          sentText = box.value;
          return new FormData(form);
        },
        onAnswer(html, ok) {
          Idiomorph.morph(document.getElementById("notes-state"), html, { morphStyle: "innerHTML" });
          if (ok) savedText = sentText;
          if (!ok) setStatus("Not saved");
          else setStatus(box.value === savedText ? "Saved" : "Saving…");
        },
        findElements: () => [form],
        onSetAside: () => setStatus("Not saved"),
        onTryAgain: () => setStatus("Saving…"),
        onDiscard() {
          box.value = savedText;
          setStatus("Saved");
        },
      });
    }

    form.addEventListener("input", () => {
      setStatus("Saving…");
      clearTimeout(pauseTimer);
      pauseTimer = setTimeout(save, TYPING_PAUSE);
    });
    form.addEventListener("change", save);
    document.addEventListener("visibilitychange", save);
    // Settling a clash posts the form itself, and loads the page afresh.
    form.addEventListener("submit", () => {
      unsaved = false;
      clearTimeout(pauseTimer);
      queue.forget((older) => older.isNotes);
    });
    addEventListener("beforeunload", (event) => {
      if (unsaved) event.preventDefault();
    });
  }

  const notes = document.getElementById("notes");
  if (notes) saveNotesAsTyped(notes);
})();
