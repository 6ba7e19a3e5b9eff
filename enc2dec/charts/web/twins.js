// Two runs side by side as they train. Pointing at a chart shows that step's answers.

const TITLE = "The twins in training";

function draw(root, { steps, twins, pairs, held_out, probe }) {
  const card = (title, note, ...body) => el(".card", {}, el("h3", {}, title, el("span.muted", {}, note)), body);
  const [losses, scores, samples] = [el(".figures"), el(".figures"), el(".samples.scroll")];
  const show = (step) => {
    root.kept.step = step;
    const exams = twins.map((twin) => twin.exams.findLast((exam) => exam.step <= (step ?? steps)));
    const figures = (text) => twins.map((twin, at) => figure(twin, exams[at] ? text(twin, exams[at]) : "–"));
    losses.replaceChildren(...figures((twin, exam) => (step ? exam.loss : twin.loss)));
    scores.replaceChildren(...figures((twin, exam) => exam.text));
    samples.replaceChildren(answers(twins, exams, pairs));
  };

  // Losses fall by orders of magnitude, so their axis is logarithmic: from 10 down to 0.001.
  const height = (loss) => (Math.log10(Math.max(loss, 0.001)) + 3) / 4;
  const lossLines = twins.map((twin) => [twin.tone, twin.curve.map(([step, loss]) => [step, height(loss)])]);
  const scoreLines = twins.flatMap((twin) => [
    [`${twin.tone}.faint`, twin.exams.map((exam) => [exam.step, exam.similarity])],
    [twin.tone, twin.exams.map((exam) => [exam.step, exam.exact])],
  ]);
  const stops = [...new Set(twins.flatMap((twin) => twin.exams.map((exam) => exam.step)))].sort((a, b) => a - b);
  const plot = (name, ticks, lines) => chart(name, ticks, lines, steps, stops, show);
  root.append(
    el(
      ".cards",
      {},
      card("Training loss", "", losses, plot("Loss by step", ["10", "1", "0.1", "0.01", "≤0.001"], lossLines)),
      card("Exact match", `${held_out} held out; faint: tokens right`, scores, plot("Exact match by step", ["100%", "50%", "0%"], scoreLines)),
      probe && card("Probe", "after the last step", probeBars(probe, twins)),
    ),
    samples,
  );
  show(stops.includes(root.kept.step) ? root.kept.step : null);
}

const figure = (twin, text) => el(`span.${twin.tone}`, {}, el("i"), `${twin.name} `, el("b", {}, text));

function chart(name, ticks, lines, steps, stops, show) {
  const point = ([step, y]) => `${(100 * step) / steps},${100 - 100 * Math.min(1, y)}`;
  const rules = ticks.map((_, at) => el("path.rule", { d: `M0,${(100 * at) / (ticks.length - 1)}H100` }));
  const paths = lines.map(([tone, points]) => points.length > 0 && el(`path.curve.${tone}`, { d: `M${points.map(point).join("L")}` }));
  const bands = stops.map((step) => {
    const [enter, leave] = [() => show(step), (event) => event.pointerType === "touch" || show(null)];
    const events = { onpointerenter: enter, onfocus: enter, onpointerleave: leave, onblur: leave };
    return el(".band", { style: `left: ${(100 * step) / steps}%`, "data-key": `step${step}`, ...events });
  });
  const drawing = el("svg", { viewBox: "0 0 100 100", preserveAspectRatio: "none", role: "img", "aria-label": name }, rules, paths);
  const labels = (kind, texts) => el(`.${kind}`, {}, texts.map((text) => el("span", {}, text)));
  const empty = !stops.length && el(".empty.muted", {}, "No step taken yet");
  return el(".chart", {}, labels("ticks", ticks), el(".area", {}, drawing, bands, empty), el(""), labels("along", ["0", "step", number(steps)]));
}

function probeBars(probe, twins) {
  const full = probe.share ? 1 : Math.max(1e-9, ...twins.map((twin) => twin.probe?.[0] ?? 0));
  const bar = (twin) => [
    el(".figures", {}, figure(twin, twin.probe?.[1] ?? "–")),
    el(`.track.${twin.tone}`, {}, el("", { style: `width: ${(100 * (twin.probe?.[0] ?? 0)) / full}%` })),
  ];
  return el(".probe", {}, el("b", {}, probe.title), twins.map(bar), el(".muted", {}, probe.how));
}

function answers(twins, exams, pairs) {
  const text = (value) => el("td", { "data-tip": value }, el("bdi", {}, value));
  const answer = (sample) => {
    if (!sample) return el("td.muted", {}, "–");
    const mark = el(`span.${sample.right ? "right" : "wrong"}`, {}, sample.right ? "✓ " : "✗ ");
    const ending = !sample.stopped ? "… no <end>" : sample.text ? "" : "nothing but <end>";
    return el("td", { "data-tip": sample.text }, mark, el("bdi", {}, sample.text), el("span.muted", {}, ending));
  };
  const heads = twins.map((twin, at) => el(`th.${twin.tone}`, {}, el("i"), twin.name, exams[at] && `, step ${number(exams[at].step)}`));
  const rows = pairs.map((pair, row) => el("tr", {}, pair.map(text), exams.map((exam) => answer(exam?.samples[row]))));
  // Widths follow the pairs and not the answers, which change as the models learn.
  const [src, trg] = [0, 1].map((side) => Math.min(48, Math.max(12, ...pairs.map((pair) => pair[side].length))));
  const head = (name, width) => el("th", { style: `width: ${(100 * width) / (src + trg + twins.length * Math.max(trg, 26))}%` }, name);
  return el("table", {}, el("tr", {}, head("Held-out source", src), head("Target", trg), heads), rows);
}

function tabulate({ twins }) {
  const steps = (twin) => {
    const [losses, exams] = [new Map(twin.curve), new Map(twin.exams.map((exam) => [exam.step, exam]))];
    const all = [...new Set([...losses.keys(), ...exams.keys()])].sort((a, b) => a - b);
    return all.map((step) => [twin.name, step, losses.get(step), exams.get(step)?.exact, exams.get(step)?.similarity]);
  };
  return [["model", "step", "loss", "exact match", "tokens right"], ...twins.flatMap(steps)];
}
