// BPE's merges, replayed. Step k shows the words after k merges, and the contest for the next one.

const RECENT = 12;
const MATCHES = 12;
const ARRAYS = { u1: Uint8Array, u2: Uint16Array, u4: Uint32Array, f8: Float64Array };

function unpack({ type, base64 }) {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  return new ARRAYS[type](bytes.buffer);
}

function draw(root, sent, emit) {
  const data = Object.fromEntries(Object.entries(sent).map(([name, value]) => [name, value?.base64 === undefined ? value : unpack(value)]));
  const kept = root.kept;
  if (kept.run !== data.run) Object.assign(kept, { run: data.run, step: 0, playing: false, ties: {} });
  Object.assign(kept.ties, data.ties);

  const halves = (step) => [...data.pairs.slice(2 * step, 2 * step + 2)];
  const view = {
    data,
    kept,
    emit,
    halves,
    last: data.pairs.length / 2,
    words: data.words.map(timed),
    token: (label, extra) => chip({ label, role: data.side }, extra),
    merged: (step) => data.symbols[data.pairs[2 * step]] + data.symbols[data.pairs[2 * step + 1]],
    jump: (step) => controls.jump(step),
  };
  const parts = [statusLine(view), contestCard(view), wordsCard(view), tokensCard(view)];

  const changes = view.words.flatMap((word) => word.when).filter(Number.isFinite);
  const nextChange = (step) => Math.min(...changes.map((at) => (at > step ? at : at + 1)).filter((at) => at > step));
  const skip = el("button", { onclick: () => view.jump(nextChange(kept.step)) }, "Next change in my words");
  const speeds = [1, 5, 50].map((rate) => el("option", { value: rate }, `${rate} a second`));
  const speed = el("select", { "aria-label": "Merges a second", onchange: () => (kept.speed = speed.value) }, speeds);
  speed.value = kept.speed ?? 1;
  const show = (step) => {
    parts.forEach((part) => part.show(step));
    skip.disabled = !Number.isFinite(nextChange(step));
  };

  const controls = player(root, { last: view.last, interval: () => 1000 / speed.value, show, extras: [speed, skip] });
  const [status, ...cards] = parts.map((part) => part.node);
  root.append(controls.bar, status, el(".panels", {}, cards));
}

// A part of the view whose children are drawn afresh at every step.
function live(name, children) {
  const node = el(name);
  return { node, show: (step) => node.replaceChildren(...[children(step)].flat(Infinity).filter(Boolean)) };
}

function card(...children) {
  const node = el(".card", {}, children.map((child) => child.node ?? child));
  return { node, show: (step) => children.forEach((child) => child.show?.(step)) };
}

function statusLine({ data, last }) {
  const figure = (value, name) => el("", {}, el("b", {}, number(value)), name);
  return live(".status", (step) => [
    figure(step, `of ${counted(last, "merge")} made`),
    data.counts && [figure(data.base + step, "tokens in the vocabulary"), figure(data.lengths[step], "tokens in the text")],
  ]);
}

// ---- Which pair wins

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

// ---- The words, and one word's tree

// The step at which each letter joins the piece before it. A join waits for all earlier ones,
// which matters only in a file that lists a merge before the merges of its halves.
function timed(word) {
  const when = word.letters.map(() => Infinity);
  let latest = 0;
  for (const [at, step] of word.joins) when[at] = latest = Math.max(latest, step);
  return { ...word, when };
}

// A piece starts at every letter that no merge before this step has swallowed.
function segmented({ letters, when }, step, token) {
  const pieces = [];
  letters.forEach((letter, at) => {
    if (at > 0 && when[at] < step) {
      pieces.at(-1).label += letter;
      if (when[at] === step - 1) pieces.at(-1).extra += ".fresh";
    } else {
      const next = at > 0 && when[at] === step;
      if (next) pieces.at(-1).extra += ".next";
      pieces.push({ label: letter, extra: next ? "next" : "" });
    }
  });
  return pieces.map((piece) => token(piece.label, piece.extra));
}

function wordsCard(view) {
  const { data, kept, words, token } = view;
  const spelling = (word) => word.letters.join("");
  const richest = words.toSorted((a, b) => b.joins.length - a.joins.length)[0];
  const chosen = () => words.find((word) => spelling(word) === kept.word) ?? richest;
  const button = (word, step) => {
    const onclick = () => {
      kept.word = spelling(word);
      whole.show(kept.step);
    };
    const count = word.count && el("span.muted", {}, `×${number(word.count)}`);
    return el("button.word", { onclick, "aria-pressed": word === chosen() }, segmented(word, step, token), word.cut && "…", count);
  };
  const hidden = () => data.hidden > 0 && el("span.muted", {}, `${counted(data.hidden, "more word")} not drawn`);
  const whole = card(
    el("h3", {}, "Your words", el("span.muted", {}, "outlined pieces merge next")),
    live(".words", (step) => [words.map((word) => button(word, step)), hidden()]),
    el("h3.foot", {}, "Merge tree", el("span.muted", {}, "click a word above, or a merge below")),
    live(".grove", (step) => chosen() && tree(view, chosen(), step)),
  );
  return whole;
}

// Letters on top. Each merge lies under the two pieces that it joins, and reaches down to its own.
function tree({ data, jump }, word, step) {
  const nodes = word.letters.map((label, at) => ({ label, start: at, stop: at + 1, depth: 0, when: -1 }));
  let tips = [...nodes];
  for (const [at, rank] of word.joins) {
    const [left, right] = [tips.find((node) => node.stop === at), tips.find((node) => node.start === at)];
    const depth = Math.max(left.depth, right.depth) + 1;
    const node = { label: left.label + right.label, start: left.start, stop: right.stop, depth, rank, when: word.when[at] };
    left.until = right.until = depth;
    tips = [...tips.filter((tip) => !tip.until), node];
    nodes.push(node);
  }
  const rows = Math.max(...nodes.map((node) => node.depth)) + 1;
  const box = ({ label, start, stop, depth, until, rank, when }) => {
    const style = `grid-area: ${depth + 1} / ${start + 1} / ${(until ?? rows) + 1} / ${stop + 1}`;
    const [branch, text] = [`.branch.${until ? "" : "final"}`, el("bdi", {}, label)];
    if (!depth) return el(branch, { style }, el(`span.chip.${data.side}`, {}, text));
    const state = when > step ? "later" : when === step ? "next" : when === step - 1 ? "fresh" : "";
    const attributes = { onclick: () => jump(when + 1), "data-tip": `merge ${number(rank + 1)}` };
    return el(branch, { style }, el(`button.chip.${data.side}.${state}`, attributes, text, el("small", {}, number(rank + 1))));
  };
  return el(".tree", { style: `--letters: ${word.letters.length}; --rows: ${rows}` }, nodes.map(box));
}

// ---- The text's length, and the tokens made

function tokensCard(view) {
  const { data, kept, merged, last, jump } = view;
  const link = (made, step) =>
    el(`button.chip.${data.side}.${made === step - 1 ? "fresh" : ""}`, { onclick: () => jump(made + 1) }, el("bdi", {}, merged(made)), el("small", {}, number(made + 1)));
  let found = kept.query ? search(view, kept.query) : null;
  const list = live(".tokens.recent", (step) => {
    const steps = found?.slice(0, MATCHES) ?? range(Math.min(step, RECENT)).map((back) => step - 1 - back);
    return steps.map((made) => link(made, step));
  });
  const caption = live(".caption", (step) => {
    if (!found) return step ? "Newest tokens" : last ? "No new tokens yet. Press play." : "No new tokens.";
    if (!found.length) return "No merge made a token with that in it.";
    return found.length > MATCHES ? `The best ${MATCHES} of ${number(found.length)} matches` : `${found.length} found`;
  });
  const oninput = () => {
    found = (kept.query = box.value) ? search(view, kept.query) : null;
    jump(found?.length ? found[0] + 1 : kept.step);
  };
  const box = el("input.search", { type: "search", placeholder: "Find a token", "aria-label": "Find a token", value: kept.query, oninput });
  return card(...(data.lengths ? [el("h3", {}, "Length of the text"), curve(view)] : [el("h3", {}, "Tokens")]), box, caption, list);
}

// The merges whose token holds the query: that very token, then it with a word's edge, then the rest.
function search({ merged, last }, query) {
  const plain = (text) => text.replace(/[ ␣▁Ġ]|<\/w>$/g, "␣");
  const wanted = plain(query);
  const fit = (token) => (token === wanted ? 0 : token === `␣${wanted}` || token === `${wanted}␣` ? 1 : 2);
  const found = range(last).map((step) => [step, plain(merged(step))]).filter(([, token]) => token.includes(wanted));
  return found.sort((a, b) => fit(a[1]) - fit(b[1])).map(([step]) => step);
}

function curve({ data, last, jump }) {
  const [x, y] = [(step) => (100 * step) / (last || 1), (step) => 100 - (100 * data.lengths[step]) / data.lengths[0]];
  // The early merges matter most, so that is where the points lie thickest.
  const steps = [...new Set(range(301).map((at) => Math.round(last * (at / 300) ** 2)))];
  const line = `M${steps.map((step) => `${x(step)},${y(step)}`).join("L")}`;
  const stepAt = ({ clientX }) => {
    const { left, width } = plot.getBoundingClientRect();
    return Math.round(last * Math.max(0, Math.min(1, (clientX - left) / width)));
  };
  const dot = el(".dot");
  const drawing = el("svg", { viewBox: "0 0 100 100", preserveAspectRatio: "none" }, el("path.area", { d: `${line}V100H0z` }), el("path.line", { d: line }));
  const follow = (event) => event.buttons === 1 && jump(stepAt(event));
  const plot = el(`.plot.${data.side}`, { role: "img", "aria-label": "Tokens in the text against merges made", onpointerdown: follow, onpointermove: follow }, drawing, dot);
  const share = el("b");
  const ends = (...labels) => el(".ends", {}, labels.map((label) => el("span", {}, label)));
  const show = (step) => {
    Object.assign(dot.style, { left: `${x(step)}%`, top: `${y(step)}%` });
    share.textContent = `${Math.round(100 - y(step))}% left`;
  };
  return { show, node: el(".curve", {}, ends(counted(data.lengths[0], "token"), share), plot, ends("0", counted(last, "merge"))) };
}
