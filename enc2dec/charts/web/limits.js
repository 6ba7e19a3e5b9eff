// Peak memory and data lost for each pairing of the two limits. A cell is a button that sets both.

const TITLE = "Memory and loss under both limits";

function draw(root, { src, trg, cells }, emit) {
  const cell = (at, srcMax, trgMax) => {
    if (!at) return el(".none.muted", {}, "no pair left");
    const tip = `src_max ${srcMax}, trg_max ${trgMax}: touches ${at.pairs} of the lines${at.over ? ", and does not fit" : ""}`;
    const look = { style: `--heat: ${at.heat}; --lost: ${at.share}`, "data-tip": tip, "aria-label": `${tip}. ${at.peak}, ${at.lost} lost` };
    return el(`button.square.${at.over ? "over" : ""}.${at.now ? "now" : ""}`, { ...look, onclick: () => emit([srcMax, trgMax]) },
      el("b", {}, at.over && el("span.cross", {}, "✕ "), at.peak), el("small", {}, `${at.lost} lost`), el("i"));
  };
  const rows = trg.map((trgMax, y) => [el("b.edge.down", {}, number(trgMax)), src.map((srcMax, x) => cell(cells[y][x], srcMax, trgMax))]);
  const foot = [el("b.edge.across", {}, "src_max"), src.map((srcMax) => el("b.edge.across", {}, number(srcMax)))];
  root.append(el("b.down", {}, "trg_max"), el(".scroll", {}, el(".map", { style: `--columns: ${src.length}` }, rows, foot)));
}

const tabulate = ({ src, trg, cells }) => [
  ["src_max", "trg_max", "peak bytes", "share of tokens lost", "share of lines touched", "fits"],
  ...trg.flatMap((trgMax, y) => cells[y].flatMap((cell, x) => (cell ? [[src[x], trgMax, ...cell.figures, !cell.over]] : []))),
];
