// Drag or use the arrow keys to pan; the buttons, a double click or Ctrl and the wheel zoom.
for (const map of document.querySelectorAll(".map")) {
  const svg = map.querySelector("svg");
  const box = svg.viewBox.baseVal;
  const whole = { x: box.x, y: box.y, width: box.width, height: box.height };
  const sized = [...svg.querySelectorAll("circle, text")].map((mark) => {
    const attribute = mark.tagName === "circle" ? "r" : "font-size";
    return { mark, attribute, size: Number(mark.getAttribute(attribute)) };
  });

  const zoom = (factor, across = 0.5, down = 0.5) => {
    if (factor === 0) Object.assign(box, whole);
    else {
      box.x += box.width * across * (1 - 1 / factor);
      box.y += box.height * down * (1 - 1 / factor);
      box.width /= factor;
      box.height /= factor;
    }
    for (const { mark, attribute, size } of sized) mark.setAttribute(attribute, (size * box.width) / whole.width);
  };
  const zoomAt = (event, factor) => {
    const frame = svg.getBoundingClientRect();
    event.preventDefault();
    zoom(factor, (event.clientX - frame.left) / frame.width, (event.clientY - frame.top) / frame.height);
  };
  const pan = (right, down) => {
    box.x += (right * box.width) / svg.clientWidth;
    box.y += (down * box.width) / svg.clientWidth;
  };

  for (const button of map.querySelectorAll("button")) button.onclick = () => zoom(Number(button.dataset.zoom));
  svg.ondblclick = (event) => zoomAt(event, 2);
  svg.onwheel = (event) => { if (event.ctrlKey) zoomAt(event, event.deltaY < 0 ? 1.2 : 1 / 1.2); };
  svg.onpointermove = (event) => { if (event.buttons) pan(-event.movementX, -event.movementY); };
  svg.onkeydown = (event) => {
    const step = { ArrowLeft: [-60, 0], ArrowRight: [60, 0], ArrowUp: [0, -60], ArrowDown: [0, 60] }[event.key];
    if (step) { event.preventDefault(); pan(...step); }
  };
}
