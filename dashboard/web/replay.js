// Plays frames that Python has made. The server hears only where the visitor stops.

const MILLISECONDS_A_FRAME = 200;

function build(host) {
  const root = addHtml(host, "div", { class: "replay" });
  const bar = addHtml(root, "div", { class: "bar" });
  const button = addHtml(bar, "button", { class: "play" }, "Play");
  const slider = addHtml(bar, "input", { type: "range", min: 0, "aria-label": "Episode" });
  const episode = addHtml(bar, "output");
  const charts = addHtml(root, "div", { class: "charts" });
  const frame = () => Number(slider.value);
  let timer = null;

  const draw = () => {
    const { frames, pieces, episodes } = host.film;
    episode.textContent = `Episode ${episodes[frame()]}`;
    slider.setAttribute("aria-valuetext", episodes[frame()]);
    frames[frame()].forEach((chart, at) => {
      charts.children[at].firstChild.replaceWith(drawChart(unpooled(chart, pieces)));
    });
  };
  const stop = () => {
    clearInterval(timer);
    timer = null;
    host.isUntouched = false;
    button.textContent = "Play";
    if (button.isConnected) host.send({ do: "stop", frame: frame() });
  };
  const advance = () => {
    slider.stepUp();
    draw();
    if (slider.value === slider.max || !button.isConnected) stop();
  };
  onSingleClick(button, () => {
    if (timer) return stop();
    if (slider.value === slider.max || host.isUntouched) slider.value = 0;
    button.textContent = "Pause";
    timer = setInterval(advance, MILLISECONDS_A_FRAME);
    draw();
  });
  slider.oninput = draw;
  slider.onchange = stop;

  return (data) => {
    const count = data.film.frames[0].length;
    while (charts.children.length > count) charts.lastChild.remove();
    for (let at = charts.children.length; at < count; at++) {
      const place = addHtml(charts, "div");
      addHtml(place, "div");
      addSaving(place, (how) => host.send({ do: "save", chart: at, frame: frame(), ...how }));
    }
    slider.max = data.film.frames.length - 1;
    // While the visitor plays or has just moved on, the server's frame is an old one.
    if (!timer && !host.waiting.length && data.frame !== host.frame) slider.value = data.frame;
    host.frame = data.frame;
    host.isUntouched = data.isUntouched && !host.waiting.length;
    draw();
  };
}

export default function (component) {
  const { parentElement: host, data } = component;
  host.send = eventsOf(component);
  host.film = data.film;
  (host.update ??= build(host))(data);
}
