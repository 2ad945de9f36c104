// Clicks the hidden button of a file that the server has just made, once.

export default function ({ data: { key } }) {
  const delivered = (window.radiusDelivered ??= new Set());
  if (delivered.has(key)) return;
  delivered.add(key);
  const tryToClick = (tries) => {
    const button = document.querySelector(`.st-key-${key} button`);
    if (button) button.click();
    else if (tries) setTimeout(tryToClick, 50, tries - 1);
  };
  tryToClick(400);
}
