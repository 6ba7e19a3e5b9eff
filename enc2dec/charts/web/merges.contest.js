// Which pair wins.

function contestCard(view) {
  const { data, last } = view;
  const title = live("h3", (step) => (step < last ? `Which pair is merge ${number(step + 1)}?` : "No more merges"));
  const ending = data.counts ? "Training stops when the vocabulary is full, or when no pair is frequent enough." : "That is the whole list.";
  const race = live(".race", (step) => (step === last ? el("p", {}, ending) : data.counts ? contest(view, step) : listed(view, step)));
  const below = (name, children) => live(name, (step) => data.counts && step < last && children(view, step));
  return card(title, race, below(".tie", verdict), below(".example", outcome));
}

const pairOf = ({ data, token }, halves) => el(".pair", {}, halves.map((half) => token(data.symbols[half])));

// The winner, then its runners-up.
function field({ data, last, halves }, step) {
  const size = data.rival_counts.length / last;
  const rival = (at) => ({ halves: [data.rivals[2 * at], data.rivals[2 * at + 1]], count: data.rival_counts[at] });
  const rivals = range(size).map((place) => rival(step * size + place));
  return [{ halves: halves(step), count: data.counts[step] }, ...rivals.filter(({ count }) => count > 0)];
}

function contest(view, step) {
  const top = view.data.counts[step];
  return field(view, step).map(({ halves, count }, place) => {
    const bar = el(`.bar.${view.data.side}`, { style: `width: ${(100 * count) / top}%` });
    const figure = el(".count", {}, place > 0 && count === top && "tie ", number(count));
    return el(`.entry.${place ? "" : "winner"}`, {}, pairOf(view, halves), el("", {}, bar), figure);
  });
}

function listed(view, step) {
  const entry = (place) =>
    el(`.entry.${place ? "" : "winner"}`, {}, pairOf(view, view.halves(step + place)), el(""), el(".count", {}, `merge ${number(step + place + 1)}`));
  const why = "A tokenizer's file lists its merges in order. It keeps no counts, so it cannot show ties or the length of its training text.";
  return [range(Math.min(7, view.last - step)).map(entry), el("p.muted", {}, why)];
}

// The runners-up may be only part of a tie, so a pick is shown only once Python has counted it all.
function verdict(view, step) {
  const { data, kept, emit } = view;
  if (field(view, step)[1]?.count !== data.counts[step]) return null;
  const tie = kept.ties[step];
  if (!tie) {
    const ask = () => {
      view.asked = step;
      view.jump(step);
      emit(step);
    };
    if (view.asked === step) return el(".caption", {}, "Counting every pair at this step…");
    return el("button.ask", { onclick: ask }, "A tie. What would each tool pick?");
  }
  const picks = Map.groupBy(range(data.tools.length), (tool) => tie.picks[tool].join());
  const line = (tools) => {
    const name = (tool) => el(data.tools[tool] === data.rule ? "b" : "span", {}, data.tools[tool]);
    return el(".pick", {}, pairOf(view, tie.picks[tools[0]]), el(".tools", {}, tools.map(name)));
  };
  const rule = ["This run breaks it like ", el("b", {}, data.rule), "."];
  return [el(".caption", {}, `A tie of ${number(tie.size)} pairs. `, rule), el(".picks", {}, [...picks.values()].map(line))];
}

function outcome({ data, token }, step) {
  const [from, to] = data.example_offsets.slice(step, step + 2);
  const word = {
    letters: [...data.example_symbols.slice(from, to)].map((symbol) => data.symbols[symbol]),
    when: [...data.example_states.slice(from, to)].map((state) => [-Infinity, step, Infinity][state]),
  };
  const replaced = data.lengths[step] - data.lengths[step + 1];
  const why = replaced < data.counts[step] ? " (pairs can overlap)" : "";
  const cut = data.example_cuts[step];
  return [
    el("span.muted", {}, `Seen ${counted(data.counts[step], "time")}, replaced ${number(replaced)}${why}, as in`),
    el(".word", {}, cut % 2 === 1 && "…", segmented(word, step, token), cut > 1 && "…"),
  ];
}
