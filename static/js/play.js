// Keeps a sheet or the GM's screen live. No rule is known here: the server answers each press with the page as it now
// stands. Until it has, a pool shows the tap within the bounds that the server sent.
//
// The page gets three events: "play:roll" before a roll is sent, which a listener may cancel and send later with
// `detail.send(faces)`; "play:unrolled" for a roll that could not reach the server; and "play:shown" after an answer.
const playQueue = (() => {
  const DOUBLE_TAP = 500;

  const table = document.getElementById("table");
  const keptTaps = new KeptChanges("tap");
  const queue = new RequestQueue(showWaitingTaps);

  document.documentElement.classList.add("scripted");

  function announce(name, detail) {
    return document.dispatchEvent(new CustomEvent(`play:${name}`, { detail, cancelable: true }));
  }

  function showTable(html) {
    Idiomorph.morph(table, html, {
      morphStyle: "innerHTML",
      callbacks: {
        beforeNodeMorphed(old, fresh) {
          if (!(old instanceof Element)) return true;
          if (!queue.isBusy) glowIfChanged(old, fresh);
          if (old.matches("select")) {
            for (const option of fresh.options) option.toggleAttribute("selected", option.value === old.value);
            if (old !== document.activeElement) return true;
            // Its list may be open, so it stays as it is. Its card is then behind, and must come with the next answer.
            old.closest("[data-fingerprint]")?.removeAttribute("data-fingerprint");
            return false;
          }
          if (!fresh.matches("input:not([type=hidden])")) return !fresh.matches("[data-kept]");
          // A box keeps what was typed into it, but its name follows a character or pool that was renamed.
          if (fresh.hasAttribute("aria-label")) old.setAttribute("aria-label", fresh.getAttribute("aria-label"));
          return false;
        },
        beforeAttributeUpdated: (name) => name !== "open",
      },
    });
    showLocalTimes();
    announce("shown");
  }

  function readTag() {
    return [...table.querySelectorAll("[type=hidden][data-tag]")].map((input) => input.value).join("");
  }

  function showNews(html) {
    showTable(html);
    showWaitingTaps();
  }

  if (table.dataset.live) {
    new LivePage({ url: table.dataset.live, readTag, show: showNews, isBusy: () => queue.isBusy });
  }

  // What waits

  function listWaitingTaps() {
    return queue.jobs.filter((job) => job.tap).map((job) => job.tap);
  }

  function showWaitingTaps() {
    const taps = listWaitingTaps();
    for (const pool of table.querySelectorAll("[data-pool]")) showPool(pool, taps);
    for (const button of table.querySelectorAll("[form=one-tap]")) {
      const key = describeButton(button.form, button);
      button.toggleAttribute("data-waiting", Boolean(queue.failure) && taps.some((tap) => tap.key === key));
    }
    const pending = document.getElementById("pending");
    if (!pending) return;
    const others = taps.length > 1 ? `, and ${taps.length - 1} more` : "";
    pending.textContent = taps.length ? `${queue.failure ? "Waiting: " : ""}${taps.at(-1).label}${others}` : "";
    const isUnderWay = !queue.failure && taps.length > 0;
    const isRolling = isUnderWay && taps.some((tap) => tap.isRoll);
    pending.classList.toggle("rolling", isRolling);
    pending.classList.toggle("working", isUnderWay && !isRolling);
    showUndo(document.getElementById("undo"));
  }

  // While a change waits, Undo takes that back, and not the saved one that the server named on the button.
  function showUndo(button) {
    const waiting = findChangeToUndo()?.label;
    const what = waiting ?? button.querySelector("small")?.textContent;
    button.toggleAttribute("data-for-waiting", Boolean(waiting));
    button.type = what ? "submit" : "button";
    button.title = what ? `Undo: ${what}` : "";
    if (what) button.removeAttribute("aria-disabled");
    else button.setAttribute("aria-disabled", "true");
  }

  function findChangeToUndo() {
    const undone = new Set(listWaitingTaps().map((tap) => tap.undoes));
    return queue.jobs.findLast((job) => job.tap?.isChange && !undone.has(job.tap.id));
  }

  function showPool(pool, taps) {
    const { now, least = -Infinity, most = Infinity } = pool.dataset;
    const undone = new Set(taps.map((tap) => tap.undoes));
    let level = Number(now);
    for (const { id, changes, sentOnTag } of taps) {
      const amount = changes[pool.dataset.pool];
      if (!amount || undone.has(id)) continue;
      // A page that was drawn after the tap was sent may count it already.
      if (sentOnTag && sentOnTag !== readTag()) continue;
      if (amount > 0) level = Math.max(level, Math.min(level + amount, most));
      else if (level + amount >= least) level += amount;
    }
    const text = ("signed" in pool.dataset && level >= 0 ? "+" : "") + formatFigure(level);
    for (const number of pool.querySelectorAll("[data-number]")) {
      if (number.textContent !== text) number.textContent = text;
    }
    if (pool.matches(".tile[data-most]")) pool.classList.toggle("empty", level <= 0);
    for (const bar of pool.querySelectorAll("progress")) {
      if (bar.value !== Math.max(level, 0)) bar.value = level;
    }
  }

  // Presses

  // An amount or an Exploit is for one press only. It comes back if the press is refused or set aside.
  function takeOnceInputs(inputs) {
    const taken = inputs.map((input) => {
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

  function describeButton(form, button) {
    return `${form.id} ${button?.getAttribute("formaction")} ${button?.name}=${button?.value}`;
  }

  // A tap is plain data, so that the device can keep it. Its id sorts by time, and is its token.
  let latestTime = 0;
  function describeTap(form, button) {
    const body = new FormData(form);
    if (button?.name) body.append(button.name, button.value);
    if (table.querySelector("[name=secret]:checked")) body.set("secret", "on");
    if (form.matches(".extras")) body.set("dice", document.getElementById("table-dice")?.value ?? "");
    latestTime = Math.max(Date.now(), latestTime + 1);
    const pool = form.matches(".stepper") ? body.get("key") : null;
    const amount = body.get("sign") * (body.get("amount") || 1);
    const cost = Object.entries(JSON.parse(button?.dataset.cost ?? "{}"));
    const chosen = form.querySelector("[type=radio]:checked + * strong")?.textContent;
    const about = chosen ?? body.get("name") ?? form.closest("[popover]")?.ariaLabel;
    const name = button?.ariaLabel || [button?.textContent.trim(), about].filter(Boolean).join(": ") || "Your last tap";
    return {
      id: `${latestTime}-${crypto.getRandomValues(new Uint32Array(1))}`,
      key: describeButton(form, button),
      form: form.id,
      url: button?.getAttribute("formaction") ?? form.getAttribute("action"),
      fields: [...body],
      label: pool ? `${name} by ${Math.abs(amount)}` : name,
      // Undo takes no notes back, and so must not drop those that still wait.
      isChange: !form.matches("[data-late], #notes-form") && button?.dataset.formula === undefined,
      joins: form.matches("[data-repeats]"),
      changes: Object.fromEntries(pool ? [[pool, amount]] : cost.map(([key, price]) => [key, -price])),
    };
  }

  function queueTap(tap, { onceInputs = takeOnceInputs([]), onUnreachable } = {}) {
    const isKept = !onUnreachable && keptTaps.put(tap.id, tap);
    const job = {
      tap,
      isKept,
      onUnreachable,
      token: tap.id,
      joins: tap.joins,
      wasSent: tap.wasSent,
      url: tap.url,
      label: tap.label,
      makeBody() {
        // Another tab may have sent it or taken it back. An Undo whose tap changed nothing has nothing to undo.
        if ((job.isKept && !keptTaps.has(tap.id)) || tap.undoes) {
          keptTaps.remove(tap.id);
          queue.forget((older) => older.tap?.id === tap.undoes);
          return null;
        }
        tap.sentOnTag ??= readTag();
        if (job.isKept) keptTaps.put(tap.id, { ...tap, wasSent: true });
        const body = new FormData();
        for (const [name, value] of tap.fields) body.append(name, value);
        return body;
      },
      onAnswer(html, ok, jobs) {
        for (const each of jobs) keptTaps.remove(each.tap.id);
        showTable(html);
        const done = document.getElementById("done")?.value.split(",") ?? [];
        for (const [place, each] of jobs.entries()) aimUndo(each.tap, done[place]);
        if (ok) return;
        const refusal = table.querySelector(".refusal");
        // The answer to a later tap would take the reason off the page before anybody had read it.
        if (refusal && (queue.isBusy || job.failures)) return queue.putAside(job, { reason: refusal.textContent });
        onceInputs.restore();
        refusal?.scrollIntoView({ block: "nearest" });
      },
      findElements() {
        const form = document.getElementById(tap.form);
        return form ? [form.closest(".tile, li") ?? form] : [];
      },
      onSetAside() {
        keptTaps.remove(tap.id);
        job.isKept = false;
        job.wasSent = false;
        delete tap.sentOnTag;
        onceInputs.restore();
      },
      onTryAgain: onceInputs.clear,
      onDiscard: onceInputs.clear,
    };
    queue.forget((older) => older.tap?.key === tap.key);
    queue.add(job);
  }

  // An Undo that was pressed before its tap was answered learns only now what it is to take back.
  function aimUndo(answered, done) {
    const undo = listWaitingTaps().find((tap) => tap.undoes === answered.id);
    if (!undo || !done) return;
    const { name } = document.getElementById("undo");
    undo.fields = [...undo.fields.filter(([field]) => field !== name), [name, done]];
    delete undo.undoes;
    keptTaps.put(undo.id, undo);
  }

  function pressUndo(tap) {
    const job = findChangeToUndo();
    if (job && queue.cancel(job)) keptTaps.remove(job.tap.id);
    else if (job) queueTap({ ...tap, label: `Undo: ${job.label}`, undoes: job.tap.id });
    else if (document.getElementById("undo").value && !listWaitingTaps().some((each) => each.key === tap.key)) {
      queueTap({ ...tap, label: "Undo" });
    }
  }

  function press(form, button) {
    const tap = describeTap(form, button);
    if (form.matches("[data-late]")) return pressUndo(tap);
    // An extra that this roll cannot take stays ticked for the one that can.
    const tags = ["", ...(button?.dataset.tags ?? "").split(" ")];
    const inputs = [...form.elements].filter((each) => "once" in each.dataset && tags.includes(each.dataset.tag ?? ""));
    if (!form.matches("[data-repeats]")) form.closest("[popover]")?.hidePopover();
    if (button?.dataset.formula === undefined) return queueTap(tap, { onceInputs: takeOnceInputs(inputs) });

    const typed = new Map(tap.fields).get("dice") ?? "";
    const needsDice = "needsDice" in button.dataset;
    if (needsDice && form.matches(".extras") && !document.getElementById("table-dice")?.reportValidity()) return;
    const extras = inputs.filter((each) => each.checked).map((each) => `, with ${each.dataset.name}`);
    const roll = {
      label: button.dataset.label ?? tap.label,
      formula: (needsDice ? typed : "") + button.dataset.formula + extras.join(""),
      // It keeps the tap's token, in case the roll did reach the server and only the answer was lost.
      send(faces) {
        const fields = [...tap.fields.filter(([name]) => name !== "faces"), ["faces", faces]];
        queueTap({ ...tap, label: roll.label, fields }, { onceInputs: takeOnceInputs(inputs) });
      },
    };
    if (!announce("roll", roll)) return;
    const onceInputs = takeOnceInputs(inputs);
    // A result that came minutes later would be of no use, so a sheet offers the formula instead.
    const giveUp = () => {
      onceInputs.restore();
      announce("unrolled", roll);
    };
    const onUnreachable = document.getElementById("dice-prompt") ? giveUp : undefined;
    queueTap({ ...tap, label: `${roll.label}: ${roll.formula}`, isRoll: true }, { onceInputs, onUnreachable });
  }

  document.addEventListener("submit", (event) => {
    const form = event.target;
    // Every action of play has an address below that of the form that single buttons share.
    const actionsUrl = document.getElementById("one-tap")?.getAttribute("action");
    if (!actionsUrl || form.id === "notes" || !form.getAttribute("action")?.startsWith(actionsUrl)) return;
    event.preventDefault();
    press(form, event.submitter);
  });

  // Elsewhere a double click counts once. On a stepper it is two taps, unless the first took a typed amount.
  let typedTap = null;
  table.addEventListener("click", (event) => {
    const button = event.target.closest("[data-repeats] [type=submit]");
    if (button) {
      event.stopPropagation();
      const isTyped = Boolean(button.form.elements.amount?.value);
      if (isTyped) typedTap = { button, at: event.timeStamp };
      else if (typedTap?.button === button && event.timeStamp - typedTap.at < DOUBLE_TAP) event.preventDefault();
    }
    if (event.target.id === "tick-party") {
      const boxes = [...table.querySelectorAll("#party [type=checkbox]")];
      const tick = boxes.some((box) => !box.checked);
      for (const box of boxes) box.checked = tick;
    }
  });

  table.addEventListener("change", ({ target }) => {
    if (!target.dataset.group) return;
    for (const other of target.form.querySelectorAll("[data-group]")) {
      if (other !== target && other.dataset.group === target.dataset.group) other.checked = false;
    }
  });

  for (const tap of keptTaps.list()) queueTap(tap);
  showWaitingTaps(); // An offline copy may have been made while a tap waited.
  return queue;
})();
