// The table of options. Cells are plain text boxes, and Python reads what was typed.
// Row −1 holds the objectives' names, and column −1 the options'.

function addCell(parent, host, row, column) {
  const cell = addHtml(parent, "input", { "data-focus": `${row} ${column}`, autocomplete: "off" });
  Object.assign(cell, { row, column, className: row < 0 || column < 0 ? "name" : "" });
  const type = (text) => {
    cell.typing = false;
    host.send({ do: "type", row, column, text });
  };
  cell.oninput = () => (cell.typing = true);
  cell.onblur = () => {
    if (cell.typing && !host.rebuilding) type(cell.value);
  };
  cell.onkeydown = (event) => {
    const down = { Enter: 1, ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!down) return;
    event.preventDefault();
    if (cell.typing) type(cell.value);
    const next = host.querySelector(`[data-focus="${row + down} ${column}"]`);
    next?.focus();
    next?.select();
  };
  cell.onpaste = (event) => {
    const text = event.clipboardData.getData("text").replace(/[\r\n]+$/, "");
    if (!/[\t\n]/.test(text)) return;
    event.preventDefault();
    type(text);
  };
}

function addButton(parent, host, text, label, edit) {
  const button = addHtml(parent, "button", { "aria-label": label, title: label, "data-focus": label }, text);
  onSingleClick(button, () => host.send(edit));
  return button;
}

function buildTable(host, { first, rows, objectives }) {
  const table = addHtml(null, "table");
  table.onkeydown = (event) => event.stopPropagation(); // Streamlit takes some letters as shortcuts
  const head = addHtml(table, "tr");
  addHtml(head, "th", {}, "option");
  objectives.forEach((_, column) => addCell(addHtml(head, "th"), host, -1, column));
  rows.forEach((_, at) => {
    const line = addHtml(table, "tr");
    for (let column = -1; column < objectives.length; column++) {
      addCell(addHtml(line, "td"), host, first + at, column);
    }
    const edit = { do: "remove option", row: first + at };
    // Out of the way of Tab, which goes from cell to cell. Alt+Delete in a cell does the same.
    addButton(addHtml(line, "td"), host, "×", `Remove row ${first + at + 1}`, edit).tabIndex = -1;
    line.onkeydown = (event) => {
      if (event.altKey && event.key === "Delete") host.send(edit);
    };
  });
  const foot = addHtml(table, "tr");
  addHtml(foot, "td");
  objectives.forEach((_, column) => {
    const edit = { do: "remove objective", column };
    addButton(addHtml(foot, "td"), host, "×", `Remove column ${column + 1}`, edit);
  });
  return table;
}

function fill(host, { first, rows, objectives, refused }) {
  for (const cell of host.querySelectorAll("input")) {
    const { row, column } = cell;
    const line = row < 0 ? ["", ...objectives] : rows[row - first];
    const refusal = refused.find((each) => each.row === row && each.column === column);
    const waiting = host.waiting.some((event) => event.row === row && event.column === column);
    const text = refusal?.text ?? line[column + 1];
    if (!cell.typing && !waiting && cell.value !== text) cell.value = text;
    cell.setAttribute("aria-invalid", Boolean(refusal));
    const label = column < 0 ? `Name of option ${row + 1}` : `${objectives[column]} of ${line[0]}`;
    cell.setAttribute("aria-label", row < 0 ? `Name of objective ${column + 1}` : label);
  }
}

function rebuild(host, data) {
  const old = host.querySelector("table");
  const typed = [...old.querySelectorAll("input")].find((cell) => cell.typing);
  const table = buildTable(host, data);
  host.rebuilding = true;
  swap(old, table);
  host.rebuilding = false;
  const same = typed && table.querySelector(`[data-focus="${typed.dataset.focus}"]`);
  if (same) Object.assign(same, { value: typed.value, typing: true });
}

export default function (component) {
  const { parentElement: host, data } = component;
  host.send = eventsOf(component);
  if (!host.querySelector(".editor")) {
    const root = addHtml(host, "div", { class: "editor" });
    addHtml(addHtml(root, "div", { class: "cells" }), "table");
    addButton(root, host, "+ Option", "Add an option", { do: "add option" });
    addButton(root, host, "+ Objective", "Add an objective", { do: "add objective" });
    addHtml(root, "p", { class: "refused", role: "alert" });
  }
  const shape = [data.first, data.rows.length, data.objectives.length].join();
  if (shape !== host.shape) rebuild(host, data);
  host.shape = shape;
  fill(host, data);
  host.querySelector(".refused").textContent = data.refused.map((each) => each.why).join(" ");
}
