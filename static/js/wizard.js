// Saves the wizard's form as it changes. No rule is known here: the server answers with the page as it now stands.
// Until it has, a budget shows a stepper's tap at the cost that the server sent.
//
// Beside what queue.js asks for, a job here has a `key` that says what it changes, `answers` (a Map from a question's
// key to its inputs' values) and perhaps the `button` that was pressed.
(() => {
  const TYPING_PAUSE = 500;
  const BURST_PAUSE = 5000; // Typing with no longer pause than this is undone as one.
  const SEARCH_PAUSE = 200;
  const FOOTER_HEIGHT = 110; // Pixels at the bottom of the window that pinned things may cover.

  const form = document.getElementById("wizard-form");
  const wizard = document.getElementById("wizard");
  const status = document.getElementById("save-status");
  const queue = new RequestQueue(showWaitingChanges, findUnsaved);
  const tab = crypto.getRandomValues(new Uint32Array(2)).join("-");
  const problemWatcher = new IntersectionObserver(
    (sightings) => form.classList.toggle("problem-out-of-sight", !sightings.at(-1).isIntersecting),
    // A problem that has been scrolled past counts as seen.
    { rootMargin: `100000px 0px -${FOOTER_HEIGHT}px` },
  );
  let burst = { number: 0 }; // The run of typing that is going on.
  let refused = status.dataset.state === "refused"; // The latest answer was a refusal.
  let lastBox = null; // It may show a higher rank by the second tap of a double tap, as the boxes follow a high rank.
  let halfTyped = null; // A box that has been typed in and not yet left.
  let lastMove = null; // The latest click, if it asked for another step.

  // Returns a question that was refused, or an entry form with writing in it.
  function findUnsaved() {
    return wizard.querySelector("[data-refused], #editor[data-written]");
  }

  function showWaitingChanges() {
    showStatus();
    for (const budget of wizard.querySelectorAll("[data-balance]")) showBudget(budget);
  }

  function showBudget(budget) {
    const keys = budget.dataset.questions.split(" ").filter((key) => queue.jobs.some((job) => job.answers.has(key)));
    const rows = keys.length ? [...wizard.querySelectorAll("[data-costs]")] : [];
    const waiting = rows.filter((row) => keys.includes(questionOf(row).dataset.question));
    const balance = waiting.reduce((left, row) => left - readCost(row), Number(budget.dataset.balance));
    if (Number.isNaN(balance)) return;
    const [number, words] = budget.children;
    const text = formatFigure(Math.abs(balance));
    const isOver = balance < 0 && text !== "0";
    if (number.textContent === text && budget.classList.contains("over") === isOver) return;
    number.textContent = text;
    words.textContent = isOver ? budget.dataset.over : budget.dataset.left;
    budget.classList.toggle("over", isOver);
    glow(number);
  }

  // Returns the cost of the rank in a row's box, or NaN if the server has not named it.
  function readCost(row) {
    const rank = row.querySelector(".stepper input").value;
    if (rank === row.dataset.rank) return 0;
    return Number(new Map(row.dataset.costs.split(" ").map((pair) => pair.split(":"))).get(rank));
  }

  function showStatus() {
    const failing = queue.failure || queue.setAside.length;
    if (queue.isBusy && !queue.failure) setStatus("saving", "Saving…");
    else if (failing || refused || findUnsaved()) setStatus("refused", "Not saved");
    else setStatus("saved", "Saved");
  }

  function setStatus(state, text) {
    status.dataset.state = state;
    if (status.textContent !== text) status.textContent = text;
  }

  function showHint(text) {
    document.querySelector(".hint")?.remove();
    const hint = Object.assign(document.createElement("p"), { className: "hint", role: "status", textContent: text });
    form.append(hint);
    setTimeout(() => hint.remove(), 3000);
  }

  // Questions

  function questionOf(element) {
    return element.closest("[data-question]");
  }

  function findQuestions(job) {
    return [...wizard.querySelectorAll("[data-question]")].filter((each) => job.answers.has(each.dataset.question));
  }

  function readValues(question) {
    return [...question.querySelectorAll("input, select, textarea")]
      .filter((input) => questionOf(input) === question && !input.matches("[data-seen], [data-search], [data-leading]"))
      .filter((input) => input.checked || !["checkbox", "radio"].includes(input.type))
      .map((input) => [input.name, input.type === "file" ? input.files[0] : input.value]);
  }

  function isSetAside(question) {
    return queue.setAside.some((job) => job.answers.has(question.dataset.question));
  }

  // The entry form closes when its button is answered, so whatever was done in it meanwhile would be lost.
  function isInSentEditor(element) {
    return element.closest("#editor") && queue.jobs.some((job) => job.button?.isForEditor);
  }

  // Sending

  function makeJob(details) {
    const job = {
      url: form.getAttribute("action"),
      answers: new Map(),
      makeBody: () => makeBody(job),
      onAnswer: (html, ok) => showAnswer(job, html, ok),
      onMove(html, url) {
        history.replaceState({ scroll: scrollY }, "");
        history.pushState(null, "", url);
        showStep(html);
      },
      findElements: () => findQuestions(job),
      onTryAgain() {
        for (const question of findQuestions(job)) job.answers.set(question.dataset.question, readValues(question));
      },
      // A job with no answers fetches the saved ones.
      onDiscard: () => queue.add(makeJob({})),
      ...details,
    };
    return job;
  }

  // Only a run of changes to one question shares a request, so the server meets all else in the player's order.
  function queueChange(input, pause = 0) {
    const question = input.matches("[data-search]") ? null : questionOf(input);
    const key = question?.dataset.question;
    const last = queue.jobs.at(-1);
    const burstId = input === burst.input ? `${tab}.${burst.number}` : "";
    const canJoin = last && !last.body && !last.button && last.key === key && last.burstId === burstId;
    const job = canJoin ? last : makeJob({ key, burstId, label: question?.dataset.label });
    if (question) job.answers.set(key, readValues(question));
    if (canJoin) queue.sendAfter(pause);
    else queue.add(job, pause);
  }

  function queuePress(button) {
    const isForEditor = button.value.startsWith("entry-");
    const question = questionOf(button)?.dataset.question;
    const isMove = button.value.startsWith("go ");
    if (isMove && queue.jobs.at(-1)?.button?.value === button.value) return;
    burst = { number: burst.number + 1 };
    if (button.name) halfTyped = null;
    queue.add(makeJob({
      key: isForEditor ? "editor" : `${button.name}=${button.value}`,
      label: (button.ariaLabel ?? button.querySelector(".name")?.textContent ?? button.textContent).trim(),
      button: { name: button.name, value: button.value, isForEditor, question },
      isMove,
      // A sample card is judged against the answers that the player saw when pressing it.
      seen: button.closest(".shortcuts") && document.getElementById(`seen-${question}`).value,
      // Undo means the change just before it, which the page may not have heard back about yet.
      follows: queue.isBusy && button.matches("#undo, #redo") && button.id,
      focusNear: document.activeElement.closest(".question, #step-foot")?.id ?? "step-title",
    }));
  }

  function makeBody(job) {
    queue.forget((older) => older.key === job.key);
    // The server stores neither a refused answer nor an open editor, so every request brings them along. One that
    // was set aside goes only with its own buttons, since it may be what made its request fail.
    for (const question of wizard.querySelectorAll("[data-refused], #editor")) {
      const key = question.dataset.question;
      if (job.answers.has(key) || (isSetAside(question) && job.button?.question !== key)) continue;
      job.answers.set(key, readValues(question));
      for (const older of queue.setAside) older.answers.delete(key);
    }
    const body = new FormData();
    for (const [key, values] of job.answers) {
      for (const [name, value] of values) body.append(name, value);
      const seen = document.getElementById(`seen-${key}`);
      if (seen) body.set(seen.name, seen.value);
    }
    for (const search of wizard.querySelectorAll("[data-search]")) body.set(search.name, search.value);
    // An answer leaves each row of a list where it is. A search or a button brings what is chosen to the top.
    for (const list of job.key && !job.button ? wizard.querySelectorAll("[data-leading]") : []) {
      body.set(`leading:${list.dataset.leading}`, list.value);
    }
    if (job.seen) body.set(`seen:${job.button.question}`, job.seen);
    if (job.follows) job.button.value = wizard.querySelector(`#${job.follows}[data-follows]`)?.value ?? job.button.value;
    job.follows = null;
    if (job.button?.name) body.set(job.button.name, job.button.value);
    if (job.burstId) body.set("burst", job.burstId);
    body.set("tab", tab);
    body.set("opened", form.dataset.opened);
    return body;
  }

  // Showing an answer

  function showAnswer(job, html, ok) {
    refused = !ok;
    morph(job, html);
    for (const input of wizard.querySelectorAll(".rank-boxes + .stepper input")) fillBoxes(input);
    watchProblems();
    if (job.answers.has("portrait")) document.getElementById("portrait").value = "";
    if (job.button) moveFocus(job, ok);
    const news = document.getElementById("news");
    if (news?.getBoundingClientRect().bottom > innerHeight - FOOTER_HEIGHT) showHint(news.textContent);
  }

  // Shows the rank in a stepper's box on the numbered boxes beside it, which the server may not have heard of yet.
  function fillBoxes(input) {
    for (const box of input.closest(".rank").querySelectorAll(":scope > .rank-boxes > button")) {
      box.classList.toggle("on", Number(box.value) <= Number(input.value));
    }
  }

  // The footer repeats the first problem while the list of problems is further down than the window.
  function watchProblems() {
    fetchFixes();
    problemWatcher.disconnect();
    const first = wizard.querySelector("#troubles > *");
    if (first) problemWatcher.observe(first);
  }

  function morph(job, html) {
    Idiomorph.morph(wizard, html, {
      morphStyle: "innerHTML",
      callbacks: {
        beforeNodeMorphed(old, fresh) {
          if (!(old instanceof Element)) return true;
          glowIfChanged(old, fresh);
          if (old.matches("[data-search]")) return false;
          if (!old.matches("input:not([data-leading]), select, textarea") || !isHeld(old, job)) return true;
          // The mark of a held question goes on standing for what its inputs show.
          if (old.matches("[data-seen]")) old.value = fresh.dataset.posted ?? old.value;
          return false;
        },
        beforeNodeRemoved(old) {
          if (!(old instanceof Element)) return true;
          if (old.matches("[data-question]")) return !isSetAside(old);
          return !(old.matches(".line") && isHeld(old, job));
        },
        beforeAttributeUpdated(name, element, change) {
          if (name === "data-refused") return !isSetAside(element);
          if (name === "data-written") return !isHeld(element, job);
          // What the player has folded or unfolded stays so.
          return !(name === "open" && (change === "remove" || element.matches(".group, .aside *")));
        },
      },
    });
  }

  // The answer to `job` must not overwrite what the player has done since, nor what is not saved.
  function isHeld(element, job) {
    const question = questionOf(element);
    if (!question) return false;
    const key = question.dataset.question;
    if (key === "editor") return !job.button?.isForEditor;
    const active = document.activeElement;
    // On an iPhone the box keeps the focus when a button such as Undo is pressed.
    const isFocused = active.matches("[data-typing]") && !job.button?.name;
    const isTyping = (active === halfTyped || isFocused) && questionOf(active) === question;
    return isTyping || isSetAside(question) || queue.jobs.some((later) => later.answers.has(key));
  }

  function moveFocus(job, ok) {
    if (!ok) wizard.querySelector(".is-invalid, [role=alert]:not(:empty)")?.scrollIntoView({ block: "center" });
    const confirmation = wizard.querySelector(".confirmation");
    if (confirmation) {
      confirmation.scrollIntoView({ block: "center" });
      confirmation.querySelector("button").focus({ preventScroll: true });
    } else if (job.button.value.startsWith("entry-open")) {
      wizard.querySelector("#editor [name=entry-name]")?.focus();
    } else if (document.activeElement === document.body) {
      // The control that had the focus is gone, as a fix button is once it has worked.
      const near = document.getElementById(job.focusNear)?.querySelector("input:not([type=hidden]), select, button");
      (near ?? document.getElementById("step-title")).focus({ preventScroll: true });
      wizard.querySelector(":focus-visible")?.scrollIntoView({ block: "nearest" });
    } else if (ok) {
      // What the answer added above a button must not push it out of a keyboard user's sight.
      wizard.querySelector("button:focus-visible")?.scrollIntoView({ block: "nearest" });
    }
  }

  // Changing steps. A step is always drawn afresh by the server, and never kept.

  function showStep(html) {
    refused = false;
    halfTyped = null;
    form.setAttribute("action", location.pathname);
    document.querySelector(".messages")?.remove();
    document.querySelector(".hint")?.remove();
    form.classList.remove("problem-out-of-sight");
    wizard.innerHTML = html;
    document.title = `${document.getElementById("step").dataset.title} · Musterbook`;
    scrollTo(0, history.state?.scroll ?? 0);
    document.getElementById("step-title").focus({ preventScroll: true });
    watchProblems();
  }

  // After Back or Forward, this fetches the step of the new address, once all that was entered on the old one is saved.
  function followAddress() {
    const url = location.pathname;
    if (url === form.getAttribute("action")) return;
    queue.add(makeJob({
      url,
      isKept: true,
      isMove: true,
      makeBody: () => (url === location.pathname ? new FormData() : null),
      onAnswer(html) {
        if (url !== location.pathname) return;
        // Next has been pressed since, on the step that still shows.
        if (queue.jobs.some((later) => later.isMove && later.button)) return restoreAddress();
        if (queue.isBusy) return followAddress();
        if (!queue.confirmLeaving()) return restoreAddress();
        queue.startAfresh();
        showStep(html);
      },
    }));
  }

  function restoreAddress() {
    history.pushState(null, "", form.getAttribute("action"));
  }

  addEventListener("popstate", followAddress);

  // When the GM has answered, a job with no answers fetches the step as it now stands.
  new LivePage({
    url: location.pathname,
    readTag: () => document.getElementById("awaited")?.dataset.tag,
    show: () => queue.add(makeJob({})),
    isBusy: () => queue.isBusy,
  });

  // What the player does

  form.addEventListener("click", (event) => {
    const control = event.target.closest("button, input");
    if (!control) return;
    const isMove = control.matches("button[value^='go '], #finish");
    if (!isMove) lastMove = null;
    // While saves are under way the page may be behind, so the server judges a press that looks closed.
    if (control.ariaDisabled === "true" && !queue.isBusy) {
      event.preventDefault();
      const note = control.closest("label, button").querySelector(".closed, .visually-hidden");
      const reason = control.title || note?.textContent;
      if (reason) showHint(reason);
    } else if (isInSentEditor(control) || (event.detail > 1 && (control.matches("[data-once]") || control === lastBox))) {
      event.preventDefault();
    } else if (isMove) {
      // The next step may be here already, with its own Next or Finish under the second half of a double click.
      if (isSecondClick(event, lastMove) && event.detail < 3) event.preventDefault();
      else lastMove = event;
    } else if (control.name.endsWith("/set")) {
      event.preventDefault();
      const input = form.elements[control.name.replace(/\/set$/, "")];
      const stepped = Math.max(Number(input.min), Number(input.value) + Number(control.dataset.step));
      input.value = control.dataset.step ? stepped : control.value;
      fillBoxes(input);
      lastBox = control.matches(".rank-boxes *") ? control : null;
      burst = { number: burst.number + 1 };
      queueChange(input);
    }
  });

  form.addEventListener("beforeinput", (event) => {
    if (!isInSentEditor(event.target)) return;
    event.preventDefault();
    showHint("This entry is being saved. You can edit it again afterwards.");
  });

  // A burst ends at a pause, in another box, and where typing would replace a selection.
  form.addEventListener("beforeinput", ({ target, timeStamp }) => {
    const replaces = target.selectionStart !== target.selectionEnd;
    const goesOn = target === burst.input && timeStamp - burst.at < BURST_PAUSE && !replaces;
    burst = { number: goesOn ? burst.number : burst.number + 1, input: target, at: timeStamp };
  });

  form.addEventListener("input", ({ target }) => {
    halfTyped = target;
    if (target.closest("#editor")) {
      target.closest("#editor").dataset.written = "";
      showStatus();
    } else if (target.matches("[data-typing], [type=number]")) {
      queueChange(target, TYPING_PAUSE);
    } else if (target.matches("[data-search]")) {
      queueChange(target, SEARCH_PAUSE);
    }
  });

  form.addEventListener("change", ({ target }) => {
    halfTyped = null;
    if (target.closest("#editor") || target.matches("[data-search]")) return;
    if (target.matches("[data-typing]")) {
      queue.sendAfter(0); // It was queued as it was typed.
    } else if (target.type === "file" && !(target.files[0]?.size <= Number(target.dataset.most))) {
      document.getElementById("portrait-error").textContent = target.files.length ? target.dataset.tooHeavy : "";
      target.value = "";
    } else {
      queueChange(target);
    }
  });

  form.addEventListener("submit", (event) => {
    event.preventDefault();
    const enter = document.getElementById("enter");
    const button = event.submitter ?? enter;
    button.closest(".archetypes")?.hidePopover();
    const savesEntry = button === enter && document.activeElement.closest("#editor");
    queuePress(savesEntry ? document.getElementById("entry-save") : button);
  });

  watchProblems();
})();
