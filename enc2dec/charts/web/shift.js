// Teacher forcing, one step at a time, over the three masks that allow all steps to run at once.

const TITLE = "The shift and its masks";

function draw(root, { tensors, masks, max_steps, skipped }) {
  const { src, trg_in, trg_out } = tensors;
  const row = src.linked - src.first_row;
  const steps = masks.causal.length;
  const cell = (grid, r, c) => cellOf(grid, r, c + skipped[grid.side]);
  const cells = (grid) => range(Math.min(grid.ids[row].length, max_steps)).map((at) => cell(grid, row, at));
  const [sources, inputs, targets] = [src, trg_in, trg_out].map(cells);
  const chips = [sources, inputs, targets].map((tokens) => tokens.map((token) => chip(token)));

  const names = [src, trg_in, trg_out].map((grid) => grid.title);
  const line = (at) => el("tr", {}, el("th", {}, names[at]), chips[at].map((node) => el("td", {}, node)));
  const rows = el(".scroll", {}, el("table", {}, range(3).map(line)));
  const width = Math.max(src.shape[1], trg_in.shape[1]);
  const story = el(".story");

  const drawn = {
    causal: mask(masks.causal, "trg", (r, c, on) => `step ${r + 1} ${on ? "may see" : "cannot see"} ${inputs[c].label}`),
    padding: mask(masks.padding, "src", (r, c, on) => `${cell(src, r, c).label} is ${on ? "read" : "ignored"}`),
    loss: mask(masks.loss, "trg", (r, c, on) => `${cell(trg_out, r, c).label} is ${on ? "scored" : "not scored"}`),
  };
  drawn.padding.children[row].classList.add("now");
  drawn.loss.children[row].classList.add("now");

  const show = (step) => {
    range(steps).forEach((at) => {
      chips[1][at].classList.toggle("unseen", at > step);
      chips[2][at].classList.toggle("unseen", at !== step);
      chips[2][at].classList.toggle("asked", at === step);
      drawn.causal.children[at].classList.toggle("now", at === step);
      drawn.loss.children[row].children[at].classList.toggle("asked", at === step);
    });
    const column = chips[2][step].parentElement;
    rows.scrollLeft = column.offsetLeft + column.offsetWidth + 120 - rows.clientWidth;
    story.replaceChildren(el("b", {}, `Step ${step + 1} of ${steps}.`), ...tell(inputs, targets, step));
  };

  root.kept.step ??= Math.max(0, inputs.findIndex((token) => token.role !== "pad"));
  const card = (title, remark, body) => el(".card", {}, el("h3", {}, title), body, el("p.muted", {}, remark));
  root.append(
    el(".card", {}, player(root, { last: steps - 1, interval: () => 1100, show }).bar, rows, story,
      width > max_steps && el(".muted", {}, `Only ${skipped.src || skipped.trg ? "" : "the first "}${max_steps} of the batch's ${number(width)} columns are drawn.`)),
    el(".masks", {},
      card("Causal mask", "A row for each step. It sees itself and what came before, never its answer.", drawn.causal),
      card("Padding mask", "A row for each source in the batch. Attention ignores the padding.", drawn.padding),
      card("Loss mask", "A row for each target in the batch. <end> is scored; padding is not.", drawn.loss)),
  );
}

function tell(inputs, targets, step) {
  if (targets[step].role === "pad") {
    return ["This column is only padding, there to fill the row to the tensor's width. Its prediction is not scored."];
  }
  const real = inputs.slice(0, step + 1).filter((token) => token.role !== "pad");
  const seen = real.slice(-5).map((token) => chip(token));
  const stop = targets[step].role === "end" ? ["and so learns where to stop."] : [];
  return ["The decoder sees the source and", ...(real.length > 5 ? ["…"] : []), ...seen, "and must predict", chip(targets[step]), ...stop]
    .map((part) => (typeof part === "string" ? el("span", {}, part) : part));
}

function mask(values, side, describe) {
  const rows = values.map((cells, r) =>
    el(".row", {}, cells.map((on, c) => el(`.cell.${on ? side : "pad"}`, { "data-tip": describe(r, c, on) }, on))),
  );
  const height = Math.min(24, 168 / values.length);
  return el(`.rows.mask.${Math.max(values.length, values[0].length) > 40 ? "fine" : ""}`, { style: `--columns: ${values[0].length}; --digits: 1; --row: ${height}px` }, rows);
}

const tabulate = ({ tensors }) => [CELL_HEADER, ...Object.values(tensors).flatMap(cellRows)];
