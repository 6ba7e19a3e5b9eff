// A checked batch: its tensors with the cells at fault ringed, over a card for each finding.

const TITLE = "The checked batch";

function draw(root, { grids, findings }) {
  const widest = Math.max(...Object.values(grids).map((grid) => grid.ids[0].length));
  const tallest = Math.max(...Object.values(grids).map((grid) => grid.ids.length));
  const decoded = Object.values(grids).some((grid) => Object.values(grid.labels).some(Boolean));
  const worded = decoded && widest <= 9;
  const height = worded ? 34 : tallest > 6 ? 17 : 26;

  const drawn = (grid) => {
    const node = tensor(grid, height);
    node.querySelector(".caption b").after(" ", el("code", {}, grid.name));
    const cells = [...node.querySelectorAll(".row")].map((row) => [...row.children]);
    cells.forEach((row, at) => row.forEach((cell, column) => {
      const [id, role] = [grid.ids[at][column], grid.cell_roles[at][column]];
      const token = grid.labels[id];
      cell.className = `cell ${role}`;
      cell.dataset.tip = `${grid.name}[${grid.first_row + at}, ${column}] = ${id}  ${token}`.trim();
      if (worded && token) cell.append(el("bdi", {}, token));
    }));
    // The most serious finding comes first, and its colour wins.
    for (const [at, places] of grid.marks) {
      for (const cell of places.map(([row, column]) => cells[row][column])) {
        cell.dataset.key ??= `finding${at}`;
        cell.dataset.fault ??= findings[at].severity;
        if (cell.dataset.key !== `finding${at}`) cell.dataset.key += ` finding${at}`;
      }
    }
    return node;
  };
  // A large batch would push its findings, and the tensors at fault, off the screen.
  const large = tallest > 4 || widest > 9;
  const rank = (grid) => (large && grid.marks[0]?.[0] === 0 ? -1 : 0);
  const stack = (...names) => {
    const present = names.map((name) => grids[name]).filter(Boolean).sort((a, b) => rank(a) - rank(b));
    const columns = Math.max(...present.map((grid) => grid.ids[0].length));
    return present.length > 0 && el(".side", { style: `--wide: ${columns}; order: ${rank(present[0])}` }, present.map(drawn));
  };
  const card = (finding, at) =>
    el(`.card.${finding.severity}`, { "data-key": `finding${at}`, "data-code": finding.code },
      el("span.badge", {}, finding.severity), el("p", {}, el("b", {}, `${finding.code}:`), " ", finding.message),
      el("span.muted", {}, "Symptom"), el("p", {}, finding.symptom),
      el("span.muted", {}, "Fix"), el("p", {}, finding.remedy));

  const key = legend("src", "trg", "start", "end", "unk", "pad");
  key.append(el("span", {}, el("i", { "data-fault": findings[0]?.severity ?? "error" }), "at fault"));
  const sides = [stack("src", "src_mask", "causal_mask"), stack("trg_in", "trg_out", "trg_mask")];
  const picture = [el(`.sides.${worded ? "worded" : ""}`, {}, sides), key];
  const cards = el(".cards", {}, findings.map(card));
  root.append(...(large ? [cards, ...picture] : [...picture, cards]));
  if (decoded && !worded) root.append(sentences(grids));
}

function sentences(grids) {
  const along = (grid, rows) => (grid.turned ? rows[0].map((_, at) => rows.map((row) => row[at])) : rows);
  const rows = ["src", "trg_in", "trg_out"].map((name) => grids[name]).filter(Boolean).map((grid) => [
    el(".caption", {}, el("b", {}, grid.title), " decoded"),
    along(grid, grid.ids.map((ids, row) => ids.map((id, at) => ({ label: grid.labels[id], role: grid.cell_roles[row][at] }))))
      .map((tokens) => el(".tokens", {}, tokens.filter((token) => token.role !== "pad").map((token) => chip(token)))),
  ]);
  return el("details", {}, el("summary", {}, "The rows as tokens"), rows);
}

function tabulate({ grids, findings }) {
  const faults = (grid, row, column) =>
    grid.marks.filter(([, places]) => places.some(([r, c]) => r === row && c === column)).map(([at]) => findings[at].code);
  const cell = (grid, id, row, column) =>
    [grid.name, grid.first_row + row, column, unformatted(id), grid.labels[id], grid.cell_roles[row][column], faults(grid, row, column).join(" ")];
  const cells = Object.values(grids).flatMap((grid) => grid.ids.flatMap((ids, row) => ids.map((id, column) => cell(grid, id, row, column))));
  return [[...CELL_HEADER, "faults"], ...cells];
}
