// A whole batch: the source and the target side by side, each as wide as it really is.

const TITLE = "The cells of a batch";

function draw(root, { src, trg, lines }, emit) {
  const height = Math.max(2, Math.min(24, Math.floor(264 / lines.length)));
  const tensors = [src, trg].map((grid) => {
    const node = tensor(grid, height);
    node.style.flexGrow = grid.ids[0].length;
    node.querySelectorAll(".row").forEach((row, at) => {
      row.dataset.key = `row${at}`;
      row.onclick = () => emit(lines[at]);
      if (grid.cut[at]) row.append(el(".cell.cut", { "data-tip": `${counted(grid.cut[at], "cell")} cut` }));
      for (const cell of row.children) cell.dataset.tip = `line ${lines[at]}, ${cell.dataset.tip}`;
    });
    return node;
  });
  const hint = el("span.muted", {}, "Click a row to open its pair.");
  root.append(el(".sides", {}, tensors), el(".foot", {}, legend("src", "trg", "end", "unk", "pad", "cut"), hint));
}

function tabulate({ src, trg, lines }) {
  const rows = [src, trg].flatMap((grid) => cellRows(grid).map((cell) => [...cell, lines[cell[1] - grid.first_row]]));
  return [[...CELL_HEADER, "line"], ...rows];
}
