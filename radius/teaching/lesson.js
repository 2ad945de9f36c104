// Shows the frame that the controls point to. lesson.py has worked them all out.

const byId = (id) => document.getElementById(id);
const { stops, start, pieces } = JSON.parse(byId("frames").textContent);
const [weight, rho, breakIt] = ["weight", "rho", "break"].map(byId);
let chosenRho = null; // until its slider is moved, ρ⋆ is the uniform radius

function show() {
  const { text, usual, frames } = stops[weight.value];
  rho.max = frames.length - 1;
  rho.value = chosenRho ?? usual;
  const frame = frames[rho.value];
  for (const [slider, value] of [[weight, text], [rho, frame.rho]]) {
    byId(`${slider.id}-text`).textContent = value;
    slider.setAttribute("aria-valuetext", value);
    slider.disabled = slider.max === "0";
  }
  byId("headline").textContent = frame.headline;
  byId("sentence").textContent = breakIt.checked ? frame.witness : frame.sentence;
  byId("sentence").classList.toggle("broken", breakIt.checked);
  const balls = breakIt.checked ? frame.broken : frame.balls;
  byId("balls").replaceChildren(drawChart(unpooled(balls, pieces)));
  byId("regret").replaceChildren(drawChart(unpooled(frame.regret, pieces)));
  byId("worked").innerHTML = frame.worked; // Python has escaped the names in it
}

weight.max = stops.length - 1;
weight.value = start;
weight.oninput = breakIt.oninput = show;
rho.oninput = () => {
  chosenRho = rho.value;
  show();
};
show();
