// Users' text enters the page only as text nodes, or inside a report that the server escaped.
export const $ = (id) => document.getElementById(id);

export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.filter(Boolean));
  return made;
}

export const button = (text, onclick, className = "") =>
  element("button", { type: "button", onclick, className }, text);

const drawnFrom = new WeakMap();

// Rebuilds a node only when one of its inputs has changed, so that it keeps focus and scroll.
export function fill(node, inputs, build) {
  const last = drawnFrom.get(node);
  if (last?.length === inputs.length && inputs.every((input, at) => input === last[at])) return;
  drawnFrom.set(node, inputs);
  node.replaceChildren(...build().filter(Boolean));
}

export function write(node, text) {
  fill(node, [text], () => [text]);
}

export function save(blob, download) {
  const href = URL.createObjectURL(blob);
  element("a", { href, download }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
