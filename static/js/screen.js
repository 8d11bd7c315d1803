// Keeps the GM's place on the screen while its parts are redrawn.
(() => {
  const table = document.getElementById("table");
  const findTurn = () => table.querySelector(".has-turn");
  let pressed = null;
  let turn = findTurn()?.id;

  document.addEventListener("submit", ({ submitter }) => {
    pressed = submitter?.id;
    // A button in a dialog may belong to a form outside it.
    submitter?.closest(":popover-open")?.hidePopover();
  });

  document.addEventListener("play:shown", () => {
    // Moving a line of the turn order takes the focus from its button.
    const button = document.getElementById(pressed === "start-fight" ? "next-turn" : pressed);
    if (document.activeElement === document.body) button?.focus({ preventScroll: true });
    if (pressed?.endsWith("-turn") && findTurn()?.id !== turn) findTurn()?.scrollIntoView({ block: "nearest" });
    turn = findTurn()?.id;
    if (!playQueue.isBusy) pressed = null;
  });
})();
