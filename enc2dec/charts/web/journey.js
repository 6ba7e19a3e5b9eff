// One pair through every stage: a row for each stage, and a column for each side.

const TITLE = "One pair, from text to tensors";

function draw(root, data) {
  const stage = (names, ...body) =>
    el(".stage", {}, el(".names", {}, names.map(([n, name]) => el("", {}, el("i", {}, n), name))), body);

  root.classList.toggle("compact", Math.max(data.src.groups.length, data.trg.groups.length) > 8);
  root.append(
    stage([[1, "Text"]], textSpans(data.src), textSpans(data.trg)),
    stage([[2, "Tokens"], [3, "Ids"]], tokenRow(data.src), tokenRow(data.trg)),
  );
  if (data.left_out) {
    root.append(stage([[4, "Shift"]], el(".wide", {}, `This pair joins no batch: ${data.left_out}.`)));
    return;
  }
  const { src, trg_in, trg_out } = data.tensors;
  const key = el(".key", {}, legend("src", "trg", "start", "end", "unk", "pad", "cut"));
  const estimate = el("b", {}, `about ${data.peak}`);
  const headline = el(".caption", {}, "A training step on this batch peaks at ", estimate, ` (${data.peak_label}), the largest of these moments.`);
  root.append(
    stage([[4, "Shift"]], shifted(["reads"], src), shifted(["reads", "predicts"], trg_in, trg_out)),
    stage([[5, "Batch"]], el(".pile", {}, tensor(src, 17), key), el(".pile", {}, tensor(trg_in, 17), tensor(trg_out, 17))),
    stage([[6, "Memory"]], el(".wide", {}, headline, memoryBars(data.memory))),
  );
}

// The followed row of each tensor, a column for each step, so that the rows wrap together.
function shifted(verbs, ...grids) {
  const row = grids[0].linked - grids[0].first_row;
  const { leading, lengths, ids } = grids[0];
  const steps = range(Math.min(leading[row] + lengths[row], ids[row].length)).slice(leading[row]);
  const columns = steps.map((at) => el(".column", {}, grids.map((grid) => chip(cellOf(grid, row, at)))));
  const who = el(".column.verbs", {}, verbs.map((verb) => el("span", {}, verb)));
  return el(".shifted", {}, who, el(".tokens", {}, columns));
}

function tabulate({ src, trg, tensors = {} }) {
  const text = (title, passage) => tokenRows(passage).map((row) => [title, null, ...row]);
  return [CELL_HEADER, ...text("Source text", src), ...text("Target text", trg), ...Object.values(tensors).flatMap(cellRows)];
}
