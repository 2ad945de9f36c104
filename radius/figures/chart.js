// Draws the charts that with_svg.py describes. Text goes in through textContent alone.

const SIDE = 10000;
const DASHES = { solid: "none", dash: "7 4", dot: "2 3" };
const percent = (place) => `${(100 * place) / SIDE}%`;

function attach(parent, element, attributes, text) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.textContent = text;
  parent?.append(element);
  return element;
}

function addHtml(parent, tag, attributes = {}, text = "") {
  return attach(parent, document.createElement(tag), attributes, text);
}

function addSvg(parent, tag, attributes = {}, text = "") {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  return attach(parent, element, attributes, text);
}

function pairs(run) {
  return Array.from({ length: run.length / 2 }, (_, at) => [run[2 * at], run[2 * at + 1]]);
}

function drawMark(parent, mark) {
  const group = addSvg(parent, "g", { opacity: mark.opacity, style: `color: ${mark.colour ?? "var(--paper)"}` });
  if (mark.kind === "points") {
    for (const [x, y] of mark.runs.flatMap(pairs)) {
      const place = { cx: percent(x), cy: percent(y), r: mark.size / 2 };
      addSvg(group, "circle", { class: mark.hollow ? "ring" : "dot", ...place });
    }
    return;
  }
  const stretched = { viewBox: `0 0 ${SIDE} ${SIDE}`, preserveAspectRatio: "none" };
  const stroke = { "stroke-width": mark.width ?? 0, "stroke-dasharray": DASHES[mark.dash ?? "solid"] };
  const d = mark.runs.map((run) => `M${run.join(" ")}`).join("");
  addSvg(addSvg(group, "svg", stretched), "path", { class: mark.kind, d, ...stroke });
}

function drawAxes(plot, { x, y, bare }) {
  const line = (kind, x1, y1, x2, y2) => bare || addSvg(plot, "line", { class: kind, x1, y1, x2, y2 });
  for (const [place, text] of x.ticks) {
    line("grid", percent(place), 0, percent(place), "100%");
    addSvg(plot, "text", { class: "x-tick", x: percent(place), y: "100%", dy: 16 }, text);
  }
  for (const [place, text] of y.ticks) {
    const height = percent(SIDE - place);
    line("grid", 0, height, "100%", height);
    addSvg(plot, "text", { class: "y-tick", x: -6, y: height, dy: 4 }, text);
  }
  line("axis", 0, 0, 0, "100%");
  line("axis", 0, "100%", "100%", "100%");
}

// Which ticks would overlap depends on the width, which only the browser knows.
function thinTicks(plot) {
  let taken = -Infinity;
  for (const tick of plot.querySelectorAll(".x-tick")) {
    const { left, right } = tick.getBoundingClientRect();
    tick.style.visibility = left < taken + 4 ? "hidden" : "";
    if (left >= taken + 4) taken = right;
  }
}

function placeOf(plot, event) {
  const box = plot.getBoundingClientRect();
  const shares = [(event.clientX - box.left) / box.width, (event.clientY - box.top) / box.height];
  return shares.map((share) => SIDE * Math.min(Math.max(share, 0), 1));
}

function addHover(frame, plot, marks) {
  const spots = marks
    .filter((mark) => mark.hover)
    .flatMap((mark) => mark.runs.flatMap(pairs).map((place, at) => [...place, mark.hover[at]]));
  const tip = addHtml(frame, "div", { class: "tip", hidden: "" });
  plot.addEventListener("pointermove", (event) => {
    const [x, y] = placeOf(plot, event);
    const { width, height } = plot.getBoundingClientRect();
    const pixels = (spot) => Math.hypot((spot[0] - x) * width, (spot[1] - y) * height) / SIDE;
    const nearest = spots.reduce((best, spot) => (pixels(spot) < pixels(best) ? spot : best), spots[0]);
    tip.hidden = !nearest || pixels(nearest) > 18 || event.buttons > 0;
    if (tip.hidden) return;
    tip.textContent = nearest[2];
    tip.style.left = percent(nearest[0]);
    tip.style.top = percent(nearest[1]);
    tip.style.translate = `-${percent(nearest[0])} calc(-100% - 10px)`;
  });
  plot.addEventListener("pointerleave", () => (tip.hidden = true));
}

function drawLegend(root, entries, onLegend) {
  const legend = addHtml(root, "div", { class: "legend" });
  const samples = {
    points: [SIDE / 2, SIDE / 2],
    line: [0, SIDE / 2, SIDE, SIDE / 2],
    area: [0, 0, SIDE, 0, SIDE, SIDE, 0, SIDE],
  };
  for (const entry of entries) {
    const item = addHtml(legend, onLegend ? "button" : "span", { "data-focus": entry.key });
    drawMark(addSvg(item, "svg", { class: "sample" }), { ...entry, runs: [samples[entry.kind]] });
    item.append(entry.text);
    if (onLegend) {
      item.setAttribute("aria-pressed", !entry.hidden);
      item.title = entry.hidden ? "Show" : "Hide";
      item.onclick = () => onLegend(entry.key);
    }
  }
}

// Returns a new element. Its `.plot` is where a caller adds handles.
function drawChart(chart, onLegend = null) {
  const root = addHtml(null, "div", { class: chart.square ? "chart square" : "chart" });
  const tickLetters = Math.max(0, ...chart.y.ticks.map(([, text]) => text.length));
  root.style.setProperty("--ticks", `${tickLetters && 7.2 * tickLetters + 8}px`);
  root.style.setProperty("--height", `${chart.height}px`);
  addHtml(root, "div", { class: "title" }, chart.title);
  const body = addHtml(root, "div", { class: "body" });
  addHtml(body, "div", { class: "y-title" }, chart.y.title);
  const frame = addHtml(body, "div", { class: "frame" });
  addHtml(body, "div", { class: "x-title" }, chart.x.title);
  const plot = addSvg(frame, "svg", { class: "plot", role: "group", "aria-label": chart.title });
  drawAxes(plot, chart);
  const inside = addSvg(plot, "svg"); // clips what leaves the axes
  for (const mark of chart.marks) drawMark(inside, mark);
  for (const [x, y, dx, dy, text, colour] of chart.labels) {
    const place = { x: percent(x), y: percent(y), dx, dy: dy + 4 };
    addSvg(inside, "text", { class: "label", style: `fill: ${colour}`, ...place }, text);
  }
  addHover(frame, plot, chart.marks);
  drawLegend(root, chart.legend, onLegend);
  new ResizeObserver(() => thinTicks(plot)).observe(frame);
  return root;
}

// Undoes `Pool.add_chart`.
function unpooled(chart, pieces) {
  const whole = { ...chart, marks: chart.marks.map((place) => pieces[place]) };
  for (const key of ["x", "y", "labels", "legend"]) whole[key] = pieces[chart[key]];
  return whole;
}
