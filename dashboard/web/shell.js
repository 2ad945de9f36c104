// Keeps the address and the browser's history in step with the scenario, and steadies clicks.

const ACTS_ONCE = '[data-once], [class*="st-key-once"] button';
const DOUBLE_CLICK_MILLISECONDS = 450;
const DOUBLE_CLICK_PIXELS = 8;

function steadyClicks() {
  // A press commits a half-typed field, and the redraw may move the button from under the pointer.
  document.addEventListener("pointerdown", (event) => {
    const button = event.composedPath().find((each) => each.matches?.("button, a[href]"));
    if (button?.getRootNode() !== document || button.closest('[class*="st-key-"]')) {
      button?.setPointerCapture(event.pointerId);
    }
  }, true);
  // The second click of a double click would land on the next round. A double tap does not
  // always count its clicks, so time and place decide.
  let last = null;
  document.addEventListener("click", (event) => {
    if (!event.detail) return; // from the keyboard
    const isSoon = last && event.timeStamp - last.timeStamp < DOUBLE_CLICK_MILLISECONDS;
    const isSecond = isSoon && Math.hypot(event.x - last.x, event.y - last.y) < DOUBLE_CLICK_PIXELS;
    last = event;
    if (isSecond && event.composedPath().some((each) => each.matches?.(ACTS_ONCE))) {
      event.stopPropagation();
    }
  }, true);
}

export default function (component) {
  const { visit, step, link, hasEntry } = component.data;
  const isNew = !window.radiusShell;
  const shell = (window.radiusShell ??= {});
  shell.send = eventsOf(component);
  if (isNew) {
    steadyClicks();
    addEventListener("popstate", ({ state }) => {
      const link = Object.fromEntries(new URLSearchParams(location.search));
      shell.send({ do: "back", visit: state?.visit ?? null, step: state?.step ?? null, link });
    });
  }
  const isNewStep = shell.visit === visit && shell.step !== step;
  Object.assign(shell, { visit, step });
  if (component.parentElement.waiting.length) return; // the browser has already gone further back
  const write = isNewStep && !hasEntry ? history.pushState : history.replaceState;
  write.call(history, { visit, step }, "", `${location.pathname}?${link}`);
}
