// Play, pause, step and scrub from 0 to `last`. It all runs in the browser: no step waits for Python.

function player(root, { last, interval, show, extras = [] }) {
  const kept = root.kept;
  const icon = (d) => el("svg", { viewBox: "0 0 16 16", "aria-hidden": "true" }, el("path", { d }));
  const button = (label, d, onclick) => el("button", { "aria-label": label, title: label, onclick }, icon(d));
  const [PLAY, PAUSE] = ["M4 2l10 6-10 6z", "M3 2h4v12H3zM9 2h4v12H9z"];

  let timer = null;
  const go = (step) => {
    kept.step = slider.value = Math.max(0, Math.min(last, step));
    slider.setAttribute("aria-valuetext", `${number(kept.step)} of ${number(last)}`);
    show(kept.step);
  };
  const setPlaying = (playing) => {
    clearTimeout(timer);
    kept.playing = playing;
    toggle.setAttribute("aria-label", (toggle.title = playing ? "Pause" : "Play"));
    toggle.replaceChildren(icon(playing ? PAUSE : PLAY));
    if (playing) timer = setTimeout(tick, interval());
  };
  const tick = () => {
    go(kept.step + 1);
    setPlaying(kept.step < last);
  };
  const jump = (step) => {
    setPlaying(false);
    go(step);
    markStops(root);
  };

  const toggle = button("Play", PLAY, () => {
    if (!kept.playing && kept.step === last) go(0);
    setPlaying(!kept.playing);
  });
  toggle.classList.add("main");
  const slider = el("input", {
    type: "range",
    min: 0,
    max: last,
    "aria-label": "Step",
    oninput: () => jump(Number(slider.value)),
  });
  const back = button("Step back", "M3 3h2v10H3zM13 3v10L6 8z", () => jump(kept.step - 1));
  const forward = button("Step forward", "M11 3h2v10h-2zM3 3v10l7-5z", () => jump(kept.step + 1));

  // For presenter mode's keys. It says whether there was a step to take.
  root.step = (by) => {
    const from = kept.step;
    jump(from + by);
    return kept.step !== from;
  };
  root.stop = () => clearTimeout(timer);
  go(kept.step ?? 0);
  setPlaying(kept.playing ?? false);
  return { jump, bar: el(".player", {}, back, toggle, forward, slider, extras) };
}
