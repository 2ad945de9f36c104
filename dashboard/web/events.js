// Sends events to components.py, each until the server reports it done.

function eventsOf({ parentElement: host, data, setStateValue }) {
  host.waiting = (host.waiting ?? []).filter((event) => event.id > data.done);
  return (event) => {
    host.lastId = Math.max(Date.now(), (host.lastId ?? 0) + 1, data.done + 1);
    host.waiting.push({ ...event, id: host.lastId });
    setStateValue("events", [...host.waiting]);
  };
}

// shell.js keeps the second click of a double click from such an element.
function onSingleClick(element, act) {
  element.dataset.once = "";
  element.onclick = act;
}

// Replaces an element, and gives the keyboard's focus to the same control in the new one.
function swap(old, fresh) {
  const focused = old.querySelector(":focus")?.dataset.focus;
  old.replaceWith(fresh);
  const same = [...fresh.querySelectorAll("[data-focus]")].find((each) => each.dataset.focus === focused);
  same?.focus({ preventScroll: true });
}
