// Presenter mode's bar and keys, and the zoom at which the picture fills the screen.

const STEPS = { ArrowRight: 1, PageDown: 1, " ": 1, ArrowLeft: -1, PageUp: -1 };
const SKIPS = { ArrowDown: 1, ArrowUp: -1 };
const HINT = "← → step · ↑ ↓ skip the player";
const FIELD = 'textarea, select, input:not([type="range"], [type="radio"], [type="checkbox"], [type="file"])';
const USES_ARROWS = 'input, [role="tab"], [role="radio"], .view, .stPlotlyChart';
const OVERLAY = '[role="dialog"], [role="listbox"], [role="menu"], .e2d-download [aria-expanded="true"]';
// Under this width in its own pixels, a view would fold its columns as it does on a small screen.
const NARROWEST = 780;
const page = document.documentElement;

// The largest zoom at which all is in sight. What is too tall even at the least is left to scroll.
function fit(from) {
  const main = document.querySelector('[data-testid="stMainBlockContainer"]');
  const least = (document.querySelector(".st-key-lesson_bar") ? 0.85 : 1) * Math.max(1, Math.min(innerWidth / 1280, innerHeight / 720));
  // The decoder has a screen to itself, and its first step brings it into sight.
  const height = () => main.offsetHeight - (document.querySelector(".st-key-decoder")?.offsetHeight ?? 0);
  for (const chart of all(".stPlotlyChart")) chart.closest(".stElementContainer").style.setProperty("--tall", `${chart.offsetHeight}px`);
  const excess = (zoom) => {
    page.style.setProperty("--fit", zoom);
    return height() - innerHeight;
  };
  const most = Math.max(least, from ?? (main.offsetWidth - 64) / NARROWEST);
  const over = excess(most);
  if (over <= 0 || most === least) return most;
  // Each try styles every cell anew, so the search starts where a straight line would have it fit.
  const spare = Math.max(0, -excess(least));
  let zoom = least + (0.98 * (most - least) * spare) / (spare + over);
  while (excess(zoom) > 0 && zoom > least) zoom = Math.max(least, zoom - 0.03);
  return zoom;
}

// While the picture stays the same it may shrink but never grow, or it would pulse as it plays.
function keepFitted() {
  let [zoom, shown, drawings] = [null, null, 0];
  const count = () => (drawings += 1); // a picture can arrive after the words above it
  const refit = () => {
    const texts = all('h1, .e2d-takeaway, [role="tab"][aria-selected="true"], .st-key-lesson_card, .st-key-banner').map((node) => node.textContent);
    const now = [innerWidth, innerHeight, page.dataset.presenter, all("[data-stale=true]").length, views().length, drawings, texts].join();
    zoom = fit(now === shown ? zoom : null);
    shown = now;
  };
  const timer = setInterval(refit, 250);
  document.addEventListener("viewdrawn", count);
  refit();
  return () => {
    clearInterval(timer);
    document.removeEventListener("viewdrawn", count);
  };
}

function listen(commands) {
  // Whoever reached a control with Tab means to work it. After a click, the keys are still ours.
  let tabbed = false;
  const press = (event) => {
    const { key } = event;
    const [target] = event.composedPath();
    tabbed ||= key === "Tab";
    if (event.ctrlKey || event.metaKey || event.altKey || all(OVERLAY).some((node) => node.checkVisibility())) return;
    if (target.matches(FIELD)) return key === "Escape" && target.blur();
    const arrows = key.startsWith("Arrow") && !target.closest(".player") && target.closest(tabbed ? USES_ARROWS : '[type="range"]');
    const owned = arrows || (key === " " && tabbed && target.closest("button, summary, input, .view"));
    const by = STEPS[key] * (key === " " && event.shiftKey ? -1 : 1);
    // A key that is held down runs through a player, and stops at its end.
    const step = () => (by && stepPlayer(by)) || event.repeat || stepOn(by || SKIPS[key]);
    const act = by || SKIPS[key] ? step : commands[key.toLowerCase()];
    if (!act || owned) return;
    event.preventDefault();
    event.stopPropagation();
    act();
  };
  const stop = new AbortController();
  addEventListener("keydown", press, { capture: true, signal: stop.signal });
  addEventListener("pointerdown", () => (tabbed = false), { capture: true, signal: stop.signal });
  return () => stop.abort();
}

export default function present({ parentElement, setTriggerValue }) {
  parentElement.stop?.();
  // A link that was made at the projector is opened on phones, where this mode is of no use.
  if (screen.width < 640) return void setTriggerValue("left", true);
  const show = (controls) => {
    page.dataset.presenter = controls ? "controls" : "picture";
    toggle.ariaPressed = parentElement.controls = controls;
  };
  const share = () => {
    show(true);
    document.querySelector(".st-key-toolbar_share button").click();
  };
  const commands = { c: () => show(!parentElement.controls), s: share, escape: () => setTriggerValue("left", true) };
  const toggle = make("button", { onclick: commands.c }, "Controls (C)");
  const bar = make("div", { className: "e2d-presenter", role: "group", ariaLabel: "Presenter mode" });
  bar.append(make("span", {}, HINT), toggle, make("button", { onclick: share }, "Share (S)"));
  bar.append(make("button", { onclick: commands.escape }, "Leave (Esc)"));
  parentElement.append(bar);
  show(parentElement.controls ?? false);

  const stops = [listen(commands), keepFitted()];
  parentElement.stop = () => {
    stops.forEach((stop) => stop());
    bar.remove();
    delete page.dataset.presenter;
  };
  return () => parentElement.stop();
}
