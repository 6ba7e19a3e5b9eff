// What a pointer reveals in a view, a tap and the keyboard reveal too.

const SPOTS = "[data-key], [data-tip], button:enabled, summary";
const BOXES = ".scroll, .rows, .card, .cells, .stream, .slots, .cache, .words, .grove, .pairs, .text";
const ARROWS = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -1, ArrowDown: 1 };

// Anything with a data-key lights everything that shares it, and shows its data-tip.
function linkHover(root) {
  const tip = el(".tip", { hidden: "", role: "status" });
  root.append(tip);
  let [lit, pointer, tapped] = [[], null, null];
  const light = (target, text = target?.closest("[data-tip]")?.dataset.tip) => {
    lit.forEach((node) => node.classList.remove("lit"));
    const keys = target?.closest("[data-key]")?.dataset.key.split(" ") ?? [];
    lit = keys.flatMap((key) => [...root.querySelectorAll(`[data-key~="${key}"]`)]);
    lit.forEach((node) => node.classList.add("lit"));
    tip.textContent = text ?? "";
    tip.hidden = !text;
  };
  const place = ({ x, y }) => {
    const [box, zoom] = [root.getBoundingClientRect(), root.currentCSSZoom ?? 1];
    const left = Math.min((x - box.left) / zoom + 12, root.offsetWidth - tip.offsetWidth);
    tip.style.translate = `${Math.max(0, left)}px ${(y - box.top) / zoom - tip.offsetHeight - 10}px`;
  };
  const on = (name, handle, early) => root.addEventListener(name, handle, early);
  on("pointerover", (event) => (light(event.target), place(event)));
  on("pointermove", place);
  // A finger leaves as soon as it lifts, so what it lit stays lit.
  on("pointerleave", (event) => event.pointerType === "touch" || light(null));
  on("pointerdown", (event) => (pointer = event.pointerType));
  on("focusin", ({ target }) => {
    if (!target.matches(":focus-visible")) return;
    light(target, target === root ? "Arrow keys explore this picture" : undefined);
    place(target.getBoundingClientRect());
  });
  on("focusout", ({ target }) => target.matches(":hover") || light(null));
  // Where a click would carry a finger away from a tip, the first tap only shows that tip.
  on("click", (event) => {
    const spot = event.target.closest("[data-tip]");
    const first = pointer === "touch" && spot && spot !== tapped && !event.target.closest("button, summary");
    [tapped, pointer] = [spot, null];
    if (first) event.stopPropagation();
  }, true);
}

// The view is one tab stop, however many cells it has. Arrow keys then move the focus among them.
function linkKeys(root) {
  root.addEventListener("keydown", (event) => {
    const { key, target } = event;
    if (event.altKey || event.ctrlKey || event.metaKey || target.matches("input, select, .player *")) return;
    if ((key === "Enter" || key === " ") && target.matches(SPOTS) && !target.matches("button, summary")) {
      event.preventDefault();
      return target.click();
    }
    if (!(key in ARROWS)) return;
    const all = spots(root);
    const next = all.includes(target) ? neighbour(all, target, key) : all.find((spot) => target.contains(spot));
    if (next || all.includes(target)) event.preventDefault();
    focusOn(next);
  });
  // A click may draw its own button again, which would drop the focus at the top of the page.
  root.addEventListener("click", () => (root.refocus = rememberFocus(root)), true);
  root.addEventListener("click", () => root.refocus(root));
  new ResizeObserver(() => markStops(root)).observe(root);
}

function spots(root) {
  const own = (spot) => spot.matches("button, summary") || !spot.querySelector(SPOTS);
  const free = (spot) => !spot.parentElement.closest("button, summary, .player");
  return [...root.querySelectorAll(SPOTS)].filter((spot) => own(spot) && free(spot) && spot.checkVisibility());
}

// Left and right follow the reading order. Up and down take the nearest spot that way.
function neighbour(all, from, key) {
  if (key === "ArrowLeft" || key === "ArrowRight") return all[all.indexOf(from) + ARROWS[key]];
  const here = from.getBoundingClientRect();
  let [best, least] = [null, Infinity];
  for (const spot of all) {
    const box = spot.getBoundingClientRect();
    const along = (box.top - here.top) * ARROWS[key];
    const middle = here.left + here.width / 2;
    const distance = along + 2 * Math.max(0, box.left - middle, middle - box.right);
    if (along > here.height / 2 && distance < least) [best, least] = [spot, distance];
  }
  return best;
}

// A spot is a tab stop only while it has the focus, so that Tab goes on from there.
function focusOn(node, options) {
  if (node?.tabIndex < 0) {
    node.tabIndex = 0;
    node.addEventListener("blur", () => (node.tabIndex = -1), { once: true });
  }
  node?.focus(options);
}

// Gives a function that puts the focus back at the same place in a view that was drawn afresh.
function rememberFocus(root) {
  const focused = root?.getRootNode().activeElement;
  if (!root?.contains(focused)) return () => {};
  const path = [];
  for (let node = focused; node !== root; node = node.parentElement) path.unshift([...node.parentElement.children].indexOf(node));
  return (drawn) => focused.isConnected || focusOn(path.reduce((node, at) => node.children[at] ?? node, drawn), { preventScroll: true });
}

// The tab stops beside the buttons: the view if there is anything to explore, and whatever scrolls.
function markStops(root) {
  if (root.querySelector("[data-key], [data-tip]")) root.tabIndex = 0;
  for (const box of root.querySelectorAll(BOXES)) {
    const spills = box.scrollWidth > box.clientWidth || box.scrollHeight > box.clientHeight;
    if (spills && getComputedStyle(box).overflow.includes("auto")) box.tabIndex = 0;
  }
}
