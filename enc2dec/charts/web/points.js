// A few figures for each of a few vocabularies, side by side.

const TITLE = "Vocabularies side by side";

function draw(root, { header, rows }) {
  const titles = el("tr", {}, el("td"), header.map((title) => el("th", { scope: "col" }, title)));
  const row = ([name, figures]) => el("tr", {}, el("th", { scope: "row" }, name), figures.map((figure) => el("td", {}, figure)));
  root.append(el(".card", {}, el("table", {}, titles, rows.map(row))));
}

const tabulate = ({ header, rows }) => [
  ["Vocabulary", ...rows.map(([name]) => name)],
  ...header.map((title, at) => [title, ...rows.map(([, figures]) => unformatted(figures[at]))]),
];
