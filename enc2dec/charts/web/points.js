// A few figures for each of a few vocabularies, side by side.

function draw(root, { header, rows }) {
  const titles = el("tr", {}, el("td"), header.map((title) => el("th", { scope: "col" }, title)));
  const row = ([name, figures]) => el("tr", {}, el("th", { scope: "row" }, name), figures.map((figure) => el("td", {}, figure)));
  root.append(el(".card", {}, el("table", {}, titles, rows.map(row))));
}
