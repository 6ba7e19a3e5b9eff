// Presenter mode's bar and keys.

const STEPS = { ArrowRight: 1, PageDown: 1, " ": 1, ArrowLeft: -1, PageUp: -1 };
const SKIPS = { ArrowDown: 1, ArrowUp: -1 };
const HINT = "← → step · ↑ ↓ skip the player · 1–4 vote";
const FIELD = 'textarea, select, input:not([type="range"], [type="radio"], [type="checkbox"], [type="file"])';
const USES_ARROWS = 'input, [role="tab"], [role="radio"], .view, .stPlotlyChart';
const OVERLAY = '[role="dialog"], [role="listbox"], [role="menu"], .e2d-download [aria-expanded="true"]';

const shareButton = () => document.querySelector(".st-key-toolbar_share button");
const sharing = () => shareButton()?.ariaExpanded === "true";

function claim(event, act) {
  event.preventDefault();
  event.stopPropagation();
  act();
}

function listen(commands) {
  // Whoever reached a control with Tab means to work it. After a click, the keys are still ours.
  let tabbed = false;
  const press = (event) => {
    const { key } = event;
    const [target] = event.composedPath();
    tabbed ||= key === "Tab";
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    // A clicker has no Esc, so the keys that step also put the QR code away.
    if (sharing() && (key.toLowerCase() === "s" || (STEPS[key] && !tabbed))) return claim(event, commands.s);
    if (all(OVERLAY).some((node) => node.checkVisibility())) return;
    if (target.matches(FIELD)) return key === "Escape" && target.blur();
    const arrows = key.startsWith("Arrow") && !target.closest(".player") && target.closest(tabbed ? USES_ARROWS : '[type="range"]');
    const owned = arrows || (key === " " && tabbed && target.closest("button, summary, input, .view"));
    const by = STEPS[key] * (key === " " && event.shiftKey ? -1 : 1);
    // A key that is held down runs through a player, and stops at its end.
    const step = () => (by && stepPlayer(by)) || event.repeat || stepOn(by || SKIPS[key]);
    const act = by || SKIPS[key] ? step : commands[key.toLowerCase()];
    if (act && !owned) claim(event, act);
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
    show(!sharing());
    shareButton().click();
  };
  const commands = { c: () => show(!parentElement.controls), s: share, escape: () => setTriggerValue("left", true) };
  for (const number of [1, 2, 3, 4]) commands[number] = () => vote(number);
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
