// What each cause loses under each overflow mode. A row is a button that opens its lines.

const TITLE = "What each limit loses";

function draw(root, { header, modes }, emit) {
  const figures = (values) => values.map((value) => el(`td.figure.${value ? "" : "zero"}`, {}, number(value)));
  const section = ({ mode, lost, rows }) =>
    el("tbody", {}, rows.map((row, at) =>
      el(`tr.${row.open ? "open" : ""}`, { onclick: () => emit([mode, row.cause]) },
        at === 0 && el("th", { rowspan: rows.length, scope: "rowgroup" }, mode, el(".muted", {}, `${lost} of tokens`)),
        el("td", {}, el("button.link", { "aria-label": `${mode}, over ${row.cause}` }, row.cause)),
        figures(row.figures))));
  const titles = el("tr", {}, el("th", {}, "Mode"), el("th", {}, "Over"), header.map((title) => el("th.figure", {}, title)));
  root.append(el(".scroll", {}, el("table", {}, el("thead", {}, titles), modes.map(section))));
}

const tabulate = ({ header, modes }) => [
  ["Mode", "Over", ...header],
  ...modes.flatMap(({ mode, rows }) => rows.map((row) => [mode, row.cause, ...row.figures])),
];
