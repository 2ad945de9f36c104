// A chart with points to drag or click, a legend that hides curves, and zooming.

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const KEY_STEP = SIDE / 100;
const clamp = (place) => Math.min(Math.max(place, 0), SIDE);

function addHandle(plot, { option, name, at, reach }, data, send) {
  const label = data.draggable ? `${name}: move with the arrow keys` : `Pick ${name}`;
  const about = { "data-option": option, "data-focus": `option ${option}`, "aria-label": label };
  const handle = addSvg(plot, "circle", { class: "handle", r: 10, tabindex: 0, role: "button", ...about });
  const ball = addSvg(plot.querySelector(":scope > svg"), "rect", { class: "ball" });
  let now = at;
  const moveTo = (place) => {
    now = place.map(clamp);
    handle.setAttribute("cx", percent(now[0]));
    handle.setAttribute("cy", percent(now[1]));
    const sizes = { x: now[0] - reach[0], y: now[1] - reach[1], width: 2 * reach[0], height: 2 * reach[1] };
    for (const [key, size] of Object.entries(sizes)) ball.setAttribute(key, percent(size));
  };
  moveTo(at);
  handle.onpointerenter = handle.onfocus = () => ball.classList.add("shown");
  handle.onpointerleave = handle.onblur = () => ball.classList.remove("shown");
  if (data.draggable) {
    makeDraggable(plot, handle, () => now, moveTo, (to) => send({ do: "drag", option, to }));
  } else {
    const pick = () => send({ do: "pick", option, round: data.round });
    onSingleClick(handle, pick);
    handle.onkeydown = (event) => {
      if (!["Enter", " "].includes(event.key)) return;
      event.preventDefault();
      if (!event.repeat) pick();
    };
  }
}

function makeDraggable(plot, handle, where, moveTo, report) {
  let start = null;
  const take = () => {
    start ??= where();
    plot.classList.add("busy");
  };
  const release = () => {
    plot.classList.remove("busy");
    const moved = start && Math.hypot(where()[0] - start[0], where()[1] - start[1]) > KEY_STEP / 2;
    start = null;
    if (moved) report(where());
    else plot.catchUp?.();
  };
  handle.onpointerdown = (event) => {
    handle.setPointerCapture(event.pointerId);
    take();
  };
  handle.onpointermove = (event) => {
    if (handle.hasPointerCapture(event.pointerId)) moveTo(placeOf(plot, event));
  };
  handle.onlostpointercapture = release;
  handle.onkeydown = (event) => {
    if (!(event.key in ARROWS)) return;
    event.preventDefault();
    take();
    moveTo(where().map((place, axis) => place + KEY_STEP * ARROWS[event.key][axis]));
  };
  handle.onkeyup = (event) => {
    if (event.key in ARROWS) release();
  };
}

// Reports where a press began and ended. With `framed`, a box shows the way.
function onStroke(plot, framed, report) {
  const box = addSvg(plot, "rect", { class: "selection" });
  let start = null;
  plot.onpointerdown = (event) => {
    if (framed && event.pointerType === "touch") return; // a finger scrolls the page
    start = placeOf(plot, event);
    plot.setPointerCapture(event.pointerId);
  };
  plot.onpointermove = (event) => {
    if (!start || !framed) return;
    const now = placeOf(plot, event);
    for (const [axis, corner, size] of [[0, "x", "width"], [1, "y", "height"]]) {
      box.setAttribute(corner, percent(Math.min(start[axis], now[axis])));
      box.setAttribute(size, percent(Math.abs(start[axis] - now[axis])));
    }
  };
  plot.onpointerup = (event) => {
    const [from, to] = [start, placeOf(plot, event)];
    start = null;
    box.removeAttribute("width");
    if (from && Math.hypot(from[0] - to[0], from[1] - to[1]) > 3 * KEY_STEP) report(from, to);
  };
}

function addZoom(plot, send) {
  const zoom = (from, to) => send({ do: "zoom", from, to });
  onStroke(plot, true, zoom);
  plot.ondblclick = () => send({ do: "unzoom" });
  plot.setAttribute("tabindex", 0);
  plot.dataset.focus = "plot";
  plot.setAttribute("aria-description", "Drag a box or press + to zoom, arrows to move, - to go back");
  plot.onkeydown = (event) => {
    const [across, down] = (ARROWS[event.key] ?? [0, 0]).map((step) => (step * SIDE) / 4);
    if (event.key === "+") zoom([SIDE / 4, SIDE / 4], [(3 * SIDE) / 4, (3 * SIDE) / 4]);
    else if (event.key === "-") send({ do: "unzoom" });
    else if (event.key in ARROWS) zoom([across, down], [SIDE + across, SIDE + down]);
    else return;
    event.preventDefault();
  };
}

export default function render(component) {
  const { parentElement: host, data } = component;
  const send = (host.send = eventsOf(component));
  if (!host.querySelector(".canvas")) {
    const root = addHtml(host, "div", { class: "canvas" });
    addHtml(root, "div", { class: "chart" });
    const row = addSaving(root, (how) => host.send({ do: "save", ...how }));
    const unzoom = addHtml(null, "button", { class: "unzoom" }, "Undo the zoom");
    unzoom.onclick = () => host.send({ do: "unzoom" });
    row.prepend(unzoom);
  }
  const old = host.querySelector(".chart");
  const held = old.querySelector(".busy");
  if (held) {
    held.catchUp = () => render(component); // never take a point out of the visitor's hand
    return;
  }
  if (host.waiting.some((event) => event.do === "drag")) return; // this picture is already stale

  const chart = drawChart(data.chart, (key) => send({ do: "hide", key }));
  const plot = chart.querySelector(".plot");
  chart.classList.toggle("draggable", data.draggable);
  for (const handle of data.handles) addHandle(plot, handle, data, send);
  if (data.turnable) onStroke(plot, false, (from, to) => send({ do: "turn", from, to }));
  else if (data.zoomable) addZoom(plot, send);
  host.querySelector(".unzoom").hidden = !data.zoomed;
  swap(old, chart);
}
