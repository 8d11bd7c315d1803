// Moves a portrait's crop as its sliders move or its square is dragged. Without this, the form has a Preview button.
(() => {
  const form = document.getElementById("crop");
  if (!form) return;
  const { zoom, across, down } = form.elements;
  const picture = document.getElementById("picture");
  const { width, height } = picture.viewBox.baseVal;
  let grip = null;

  // The server's find_square does the same sums.
  function findSquare() {
    const side = (Math.min(width, height) * 100) / zoom.value;
    return { x: ((width - side) * across.value) / 100, y: ((height - side) * down.value) / 100, side };
  }

  function draw() {
    const { x, y, side } = findSquare();
    document.getElementById("preview").setAttribute("viewBox", `${x} ${y} ${side} ${side}`);
    for (const rect of picture.querySelectorAll("rect")) {
      for (const [name, value] of Object.entries({ x, y, width: side, height: side })) rect.setAttribute(name, value);
    }
  }

  function findPoint(event) {
    return new DOMPoint(event.clientX, event.clientY).matrixTransform(picture.getScreenCTM().inverse());
  }

  function drag(event) {
    if (!picture.hasPointerCapture(event.pointerId)) return;
    const { side } = findSquare();
    const point = findPoint(event);
    if (width > side) across.value = (100 * (point.x - grip.x)) / (width - side);
    if (height > side) down.value = (100 * (point.y - grip.y)) / (height - side);
    draw();
  }

  // A press inside the square takes hold of it there, and a press outside brings the square's middle to it.
  picture.addEventListener("pointerdown", (event) => {
    const { x, y, side } = findSquare();
    const point = findPoint(event);
    grip = { x: point.x - x, y: point.y - y };
    if (Math.min(grip.x, grip.y) < 0 || Math.max(grip.x, grip.y) > side) grip = { x: side / 2, y: side / 2 };
    picture.setPointerCapture(event.pointerId);
    event.preventDefault();
    drag(event);
  });
  picture.addEventListener("pointermove", drag);
  form.addEventListener("input", draw);
  picture.classList.add("movable");
  document.getElementById("drag-hint").hidden = false;
  draw();
})();
