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

// Hovering anything with a data-key lights everything that shares it, and shows its data-tip.
function linkHover(root) {
  const tip = el(".tip", { hidden: "" });
  root.append(tip);
  let lit = [];
  const light = (target) => {
    lit.forEach((node) => node.classList.remove("lit"));
    const keys = target?.closest("[data-key]")?.dataset.key.split(" ") ?? [];
    lit = keys.flatMap((key) => [...root.querySelectorAll(`[data-key~="${key}"]`)]);
    lit.forEach((node) => node.classList.add("lit"));
    tip.textContent = target?.closest("[data-tip]")?.dataset.tip ?? "";
    tip.hidden = !tip.textContent;
  };
  root.addEventListener("pointerover", (event) => light(event.target));
  root.addEventListener("pointerleave", () => light(null));
  root.addEventListener("pointermove", (event) => {
    const box = root.getBoundingClientRect();
    const left = Math.min(event.clientX - box.left + 12, box.width - tip.offsetWidth);
    tip.style.translate = `${Math.max(0, left)}px ${event.clientY - box.top - 36}px`;
  });
}

// Streamlit calls this again whenever the data changes. What `draw` puts in `kept` outlives that.
export default function mount({ parentElement, data, setTriggerValue }) {
  const old = parentElement.querySelector(".view");
  old?.stop?.();
  const root = el(".view");
  root.kept = old?.kept ?? {};
  draw(root, JSON.parse(new TextDecoder().decode(data)), (value) => setTriggerValue("picked", value));
  linkHover(root);
  if (old) old.replaceWith(root);
  else parentElement.append(root);
  return () => root.stop?.();
}
