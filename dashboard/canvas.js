// Draws the chart that canvas.py describes. Text goes in through textContent alone.

const DASHES = { solid: "none", dash: "7 4", dot: "2 3" };
const MARGIN = { left: 58, right: 14, top: 26, bottom: 40 };
const ARROWS = { ArrowLeft: [-4, 0], ArrowRight: [4, 0], ArrowUp: [0, -4], ArrowDown: [0, 4] };

function add(parent, tag, attributes = {}, text = "") {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.textContent = text;
  return parent.appendChild(element);
}

function drawMark(parent, mark) {
  const group = add(parent, "g", { opacity: mark.opacity });
  if (mark.points) {
    const paint = mark.hollow
      ? { fill: "none", stroke: mark.colour, "stroke-width": 1.8 }
      : { fill: mark.colour };
    for (const [cx, cy] of mark.points) add(group, "circle", { cx, cy, r: mark.size / 2, ...paint });
  } else if (mark.filled) {
    add(group, "path", { d: mark.path, fill: mark.colour });
  } else {
    const stroke = { "stroke-width": mark.width, "stroke-dasharray": DASHES[mark.dash] };
    add(group, "path", { d: mark.path, fill: "none", stroke: mark.colour, ...stroke });
  }
}

function drawAxes(svg, { side, title, axes: [x, y] }) {
  const middle = { "text-anchor": "middle" };
  const grid = { stroke: "currentColor", opacity: 0.1 };
  for (const [at, text] of x.ticks) {
    add(svg, "path", { d: `M${at},0V${side}`, ...grid });
    add(svg, "text", { x: at, y: side + 16, ...middle }, text);
  }
  for (const [at, text] of y.ticks) {
    add(svg, "path", { d: `M0,${side - at}H${side}`, ...grid });
    add(svg, "text", { x: -6, y: side - at + 4, "text-anchor": "end" }, text);
  }
  add(svg, "path", { d: `M0,0V${side}H${side}`, fill: "none", ...grid, opacity: 0.45 });
  add(svg, "text", { x: side / 2, y: side + 34, ...middle }, x.title);
  add(svg, "text", { x: -side / 2, y: -44, transform: "rotate(-90)", ...middle }, y.title);
  add(svg, "text", { class: "title", y: -10, "font-size": 15, "font-weight": 700 }, title);
}

function addHandle(svg, [option, name, cx, cy], { side, draggable }, report) {
  const handle = add(svg, "circle", { class: "handle", "data-option": option, cx, cy, r: 9 });
  handle.setAttribute("tabindex", 0);
  add(handle, "title", {}, name);
  if (!draggable) {
    handle.onclick = () => report({ option, x: cx, y: cy });
    return;
  }
  let now = { x: cx, y: cy };
  const moveTo = (...point) => {
    const [x, y] = point.map((value) => Math.min(Math.max(value, 0), side));
    now = { x, y };
    handle.setAttribute("cx", x);
    handle.setAttribute("cy", y);
  };
  const release = () => {
    svg.classList.remove("busy");
    if (Math.hypot(now.x - cx, now.y - cy) > 2) report({ option, ...now });
  };
  handle.onpointerdown = (event) => {
    handle.setPointerCapture(event.pointerId);
    handle.classList.add("held");
    svg.classList.add("busy");
  };
  handle.onpointermove = (event) => {
    if (!handle.hasPointerCapture(event.pointerId)) return;
    const point = new DOMPoint(event.clientX, event.clientY);
    const { x, y } = point.matrixTransform(svg.getScreenCTM().inverse());
    moveTo(x, y);
  };
  handle.onlostpointercapture = release;
  handle.onkeydown = (event) => {
    if (!(event.key in ARROWS)) return;
    event.preventDefault();
    moveTo(now.x + ARROWS[event.key][0], now.y + ARROWS[event.key][1]);
  };
  handle.onkeyup = (event) => event.key in ARROWS && release();
}

function drawLegend(root, marks) {
  const legend = root.appendChild(document.createElement("div"));
  legend.className = "legend";
  for (const mark of marks.filter((mark) => mark.legend)) {
    const entry = legend.appendChild(document.createElement("span"));
    drawMark(add(entry, "svg"), { ...mark, path: "M0,6H22", points: mark.points && [[11, 6]] });
    entry.append(mark.legend);
  }
}

export default function ({ parentElement, data, setTriggerValue }) {
  const old = parentElement.querySelector(".canvas");
  if (old?.querySelector(".busy")) return; // never take a point out of the visitor's hand
  const focused = old?.querySelector(".handle:focus")?.dataset.option;
  const root = document.createElement("div");
  root.className = data.draggable ? "canvas draggable" : "canvas";

  const { side } = data;
  const { left, right, top, bottom } = MARGIN;
  const viewBox = [-left, -top, side + left + right, side + top + bottom].join(" ");
  const svg = add(root, "svg", { viewBox, "font-size": data.font, "aria-label": data.title });
  drawAxes(svg, data);
  const plot = add(svg, "svg", { width: side, height: side }); // clips what leaves the axes
  for (const mark of data.marks) drawMark(plot, mark);
  for (const [x, y, text, colour] of data.labels) {
    add(plot, "text", { x, y: y + 4, "text-anchor": "middle", style: `fill: ${colour}` }, text);
  }
  for (const handle of data.handles) {
    const inView = handle.slice(2).every((value) => value >= 0 && value <= side);
    if (inView) addHandle(svg, handle, data, (event) => setTriggerValue("touched", event));
  }
  drawLegend(root, data.marks);

  if (old) old.replaceWith(root);
  else parentElement.append(root);
  root.querySelector(`.handle[data-option="${focused}"]`)?.focus({ preventScroll: true });
}
