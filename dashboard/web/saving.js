// The buttons that download a chart. They outlive redraws, which may come in the middle of a click.

function isDark(element) {
  return Number(getComputedStyle(element).color.match(/[\d.]+/)[0]) > 128;
}

function addSaving(parent, save) {
  const row = addHtml(parent, "div", { class: "saving", role: "group", "aria-label": "Download" });
  const choices = { PNG: ["png"], SVG: ["svg"], PDF: ["pdf"], "16:9 slide": ["png", true] };
  for (const [text, [format, slide = false]] of Object.entries(choices)) {
    const button = addHtml(row, "button", { title: `Download as ${text}` }, `⤓ ${text}`);
    onSingleClick(button, () => save({ format, slide, dark: isDark(parent) }));
  }
  return row;
}
