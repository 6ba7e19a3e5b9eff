// Building elements. A string child becomes a text node, so no user's text is ever parsed as HTML.

function el(name, attributes = {}, ...children) {
  const [tag, ...classes] = name.split(".");
  const drawn = ["svg", "path", "rect"].includes(tag);
  const node = drawn
    ? document.createElementNS("http://www.w3.org/2000/svg", tag)
    : document.createElement(tag || "div");
  node.classList.add(...classes.filter(Boolean));
  for (const [key, value] of Object.entries(attributes)) {
    if (key.startsWith("on")) node.addEventListener(key.slice(2), value);
    else if (value !== null && value !== undefined) node.setAttribute(key, value);
  }
  for (const child of children.flat(Infinity)) {
    if (child || child === 0) node.append(child);
  }
  return node;
}

const number = (value) => value.toLocaleString("en-US");
const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
const range = (count) => Array.from({ length: count }, (_, at) => at);
// "1,250" is 1250, and "41%" is 0.41. A bound such as "<0.1%" stays as it is written.
const unformatted = (text) => (/^-?[\d,.]+%?$/.test(text) ? Number(text.replaceAll(",", "").replace("%", "e-2")) : text);

// Streamlit calls this again whenever the data changes. What `draw` puts in `kept` outlives that.
// A view's own script gives `TITLE`, `draw`, and `tabulate`: its data as rows under a header.
export default function mount({ parentElement, data, setTriggerValue }) {
  const old = parentElement.querySelector(".view");
  old?.stop?.();
  const refocus = rememberFocus(old);
  const sent = JSON.parse(new TextDecoder().decode(data));
  const root = el(".view", { role: "group", "aria-label": TITLE });
  root.kept = old?.kept ?? {};
  root.tabulate = () => tabulate(sent);
  draw(root, sent, (value) => setTriggerValue("picked", value));
  linkHover(root);
  linkKeys(root);
  if (old) old.replaceWith(root);
  else parentElement.append(root);
  refocus(root);
  root.dispatchEvent(new Event("viewdrawn", { bubbles: true, composed: true }));
  return () => root.stop?.();
}
