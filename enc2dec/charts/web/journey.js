// One pair through every stage: a row for each stage, and a column for each side.

const TITLE = "One pair, from text to tensors";
const ROOM = { tokens: 760, shift: 680 }; // pixels in two rows of a column, on a screen 1280 wide

function draw(root, data) {
  const stage = (names, ...body) =>
    el(".stage", {}, el(".names", {}, names.map(([n, name]) => el("", {}, el("i", {}, n), name))), body);

  root.classList.toggle("compact", Math.max(data.src.groups.length, data.trg.groups.length) > 8);
  const [texts, rows] = [textSpans, tokenRow].map((drawn) => [data.src, data.trg].map((side) => drawn(side)));
  root.append(stage([[1, "Text"]], texts), stage([[2, "Tokens"], [3, "Ids"]], rows));
  rows.forEach((row, at) => fold(root, row, ROOM.tokens, texts[at]));
  if (data.left_out) {
    root.append(stage([[4, "Shift"]], el(".wide", {}, `This pair joins no batch: ${data.left_out}.`)));
    return;
  }
  const { src, trg_in, trg_out } = data.tensors;
  const key = el(".key", {}, legend("src", "trg", "start", "end", "unk", "pad", "cut"));
  key.firstChild.append(el("span", {}, el("b", {}, "␣"), " space"));
  const height = Math.max(src.shape[1], trg_in.shape[1]) > 48 ? 12 : 17; // so wide a tensor has no room for ids
  const estimate = el("b", {}, `about ${data.peak}`);
  const headline = el(".caption", {}, "A training step on this batch peaks at ", estimate, ` (${data.peak_label}), the largest of these moments.`);
  root.append(
    stage([[4, "Shift"]], shifted(["reads"], src), shifted(["reads", "predicts"], trg_in, trg_out)),
    stage([[5, "Batch"]], el(".pile", {}, tensor(src, height), key), el(".pile", {}, tensor(trg_in, height), tensor(trg_out, height))),
    stage([[6, "Memory"]], el(".wide", {}, headline, memoryBars(data.memory))),
  );
  root.querySelectorAll(".shifted .tokens").forEach((row) => fold(root, row, ROOM.shift));
}

// A long row would push the later stages off the screen. Its ends stay, since the markers and the
// cuts are there, and its middle gives way to a button. So does the middle of its text.
function fold(root, row, room, text) {
  const widest = (node) => Math.max(...[...node.children].map((part) => part.textContent.length));
  const width = (item) => [item, ...item.querySelectorAll(".column")]
    .filter((node) => node.matches(".column")).reduce((sum, column) => sum + 7.2 * widest(column) + 10, 0);
  const items = [...row.children].filter((item) => !item.matches(".muted"));
  const fitting = (some, left) => some.findIndex((item) => (left -= width(item)) < 0);
  if (root.kept.unfolded || fitting(items, room) < 0) return;

  const half = (room - 120) / 2;
  const [from, to] = [fitting(items, half), items.length - fitting(items.toReversed(), half)];
  const middle = items.slice(from, to);
  const count = middle.reduce((sum, item) => sum + (item.querySelectorAll(".column").length || 1), 0);
  const unfold = () => {
    root.kept.unfolded = true;
    root.querySelectorAll(".folded").forEach((node) => node.classList.remove("folded"));
    root.querySelectorAll(".fold").forEach((node) => node.remove());
  };
  const spans = text ? [...text.querySelectorAll(".span")].slice(from, to) : [];
  [...middle, ...spans].forEach((node) => node.classList.add("folded"));
  middle[0].before(el("button.link.fold", { onclick: unfold }, `${number(count)} more`));
  spans[0]?.before(el("span.muted.fold", {}, " … "));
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
