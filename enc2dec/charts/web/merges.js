// A BPE training run, replayed from its trace. Step k shows the words after k merges.

const RECENT = 10;

function draw(root, data) {
  const last = data.counts.length;
  const [status, race, example, words, recent] = [".status", ".race", ".example", ".words", ".tokens.recent"].map((name) => el(name));
  const raceTitle = el("h3");
  const token = (label, extra) => chip({ label, role: data.side }, extra);
  const merged = (step) => data.symbols[data.pairs[2 * step]] + data.symbols[data.pairs[2 * step + 1]];

  const changes = data.words.flatMap((word) => word.swallowed_at).filter((step) => step >= 0);
  const nextChange = (step) => Math.min(...changes.map((at) => (at > step ? at : at + 1)).filter((at) => at > step));
  const skip = el("button", { onclick: () => controls.jump(nextChange(root.kept.step)) }, "Next change in my words");
  const speeds = [1, 5, 50].map((rate) => el("option", { value: rate }, `${rate} a second`));
  const speed = el("select", { "aria-label": "Merges a second", onchange: () => (root.kept.speed = speed.value) }, speeds);
  speed.value = root.kept.speed ?? 1;

  const show = (step) => {
    const figure = (value, name) => el("", {}, el("b", {}, number(value)), name);
    status.replaceChildren(
      figure(step, `of ${counted(last, "merge")} made`),
      figure(data.base + step, "tokens in the vocabulary"),
      figure(data.lengths[step], "tokens in the text"),
    );
    raceTitle.textContent = step < last ? `Which pair is merge ${number(step + 1)}?` : "No more merges";
    race.replaceChildren(...(step < last ? contest(data, step, token) : [ending(data)]));
    example.replaceChildren(...(step < last ? outcome(data, step, token) : []));
    words.replaceChildren(...data.words.map((word) => segmented(word, step, token)));
    const newest = range(Math.min(step, RECENT)).map((back) => token(merged(step - 1 - back), back ? "" : "fresh"));
    recent.replaceChildren(...(step ? newest : [el("span.muted", {}, "None yet. Press play.")]));
    skip.disabled = !Number.isFinite(nextChange(step));
  };

  const controls = player(root, { last, interval: () => 1000 / speed.value, show, extras: [speed, skip] });
  const remark = el("span.muted", {}, "outlined pieces merge next");
  root.append(
    controls.bar,
    status,
    el(".panels", {},
      el(".card", {}, raceTitle, race, example),
      el(".card.right", {}, el("h3", {}, "Your words", remark), words, el("h3.foot", {}, "Newest tokens"), recent)),
  );
}

// The winner and its runners-up, as bars.
function contest(data, step, token) {
  const size = data.rivals.length / data.counts.length;
  const flat = [...data.pairs.slice(2 * step, 2 * step + 2), data.counts[step], ...data.rivals.slice(step * size, (step + 1) * size)];
  const entries = range(flat.length / 3).map((at) => flat.slice(3 * at, 3 * at + 3)).filter((entry) => entry[2] > 0);
  return entries.map(([left, right, count], place) => {
    const bar = el(`.bar.${data.side}`, { style: `width: ${(100 * count) / data.counts[step]}%` });
    const tie = place > 0 && count === data.counts[step];
    const figure = el(".count", { "data-tip": tie ? "A tie goes to the smallest ids" : null }, tie && "tie ", number(count));
    const pair = el(".pair", {}, token(data.symbols[left]), token(data.symbols[right]));
    return el(`.entry.${place ? "" : "winner"}`, {}, pair, el("", {}, bar), figure);
  });
}

function outcome(data, step, token) {
  const [from, to] = data.example_offsets.slice(data.example_of[step], data.example_of[step] + 2);
  // A word can be any length, so only the stretch around the merge is drawn.
  const at = data.example_swallowed_at.indexOf(step, from);
  const [start, stop] = [Math.max(from, at - 30), Math.min(to, at + 30)];
  const word = {
    letters: data.example_symbols.slice(start, stop).map((symbol) => data.symbols[symbol]),
    swallowed_at: data.example_swallowed_at.slice(start, stop),
  };
  const replaced = data.lengths[step] - data.lengths[step + 1];
  const why = replaced < data.counts[step] ? " (overlapping pairs are counted, but cannot all be replaced)" : "";
  return [el("span.muted", {}, `Seen ${counted(data.counts[step], "time")}, replaced ${number(replaced)}${why}, as in`), segmented(word, step, token)];
}

function ending(data) {
  if (data.hidden) return el("p", {}, `The player stops here. Training went on for ${number(data.hidden)} more merges.`);
  return el("p", {}, "Training stops when the vocabulary is full, or when no pair is frequent enough.");
}

// A piece starts at every letter that no merge before this step has swallowed.
function segmented({ letters, swallowed_at }, step, token) {
  const pieces = [];
  letters.forEach((letter, at) => {
    const when = swallowed_at[at];
    if (at > 0 && when >= 0 && when < step) {
      pieces.at(-1).label += letter;
      if (when === step - 1) pieces.at(-1).extra += ".fresh";
    } else {
      const next = at > 0 && when === step;
      if (next) pieces.at(-1).extra += ".next";
      pieces.push({ label: letter, extra: next ? "next" : "" });
    }
  });
  return el(".word", {}, pieces.map((piece) => token(piece.label, piece.extra)));
}
