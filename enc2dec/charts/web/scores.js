// Tokenizers measured on a corpus: the source's bar over the target's, on one scale for each column.

const TITLE = "Tokenizers measured on the corpus";

function draw(root, { columns, rows }, emit) {
  const measured = rows.filter((row) => row.src);
  const largest = columns.map((_, at) => Math.max(...measured.flatMap((row) => [row.src[at][0], row.trg[at][0]])));
  const bar = (row, side, at) => {
    const [value, text] = row[side][at];
    const width = `width: calc((100% - 48px) * ${value / (largest[at] || 1)})`;
    return el(`.bar.${side}`, {}, value > 0 && el("i", { style: width }), el(`span.${value ? "" : "none"}`, {}, text));
  };
  const line = (row) => {
    const sizes = row.sizes && el(".muted", {}, `${row.sizes.map(number).join(" + ")} ids`);
    const name = el(".name", {}, el("bdi", {}, row.name), sizes);
    if (row.waiting) return el(".score", {}, name, el(".wide.muted", {}, "Not measured yet"));
    if (row.error) return el(".score", {}, name, el(".wide.refused", {}, row.error));
    const cells = columns.map((_, at) => el("", {}, bar(row, "src", at), bar(row, "trg", at)));
    const pick = { "aria-pressed": row.open, onclick: () => emit(row.id) };
    return el("button.score", pick, name, cells, el(".ratio", {}, row.ratio));
  };
  const titles = el(".score.titles", {}, el(""), columns.map((title) => el("", {}, title)), el(".ratio", {}, "Target ÷ source"));
  const hint = el("span", {}, "Pick a row to see the lines that it changes, below.");
  root.append(el(".card", {}, titles, rows.map(line)), el(".foot", {}, legend("src", "trg"), el(".muted", {}, hint)));
}

const tabulate = ({ columns, rows }) => [
  ["Tokenizer", "Side", ...columns],
  ...rows.filter((row) => row.src).flatMap((row) => ["src", "trg"].map((side) => [row.name, side, ...row[side].map(([value]) => value)])),
];
