// The words, and one word's tree.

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
    const [branch, text] = [`.branch.${until ? "" : "final"}`, el("bdi", {}, readable(label, data.high_bytes))];
    if (!depth) return el(branch, { style }, el(`span.chip.${data.side}`, {}, text));
    const state = when > step ? "later" : when === step ? "next" : when === step - 1 ? "fresh" : "";
    const attributes = { onclick: () => jump(when + 1), "data-tip": `merge ${number(rank + 1)}` };
    return el(branch, { style }, el(`button.chip.${data.side}.${state}`, attributes, text, el("small", {}, number(rank + 1))));
  };
  return el(".tree", { style: `--letters: ${word.letters.length}; --rows: ${rows}` }, nodes.map(box));
}
