// Tokens, tensors and memory bars: the pieces that every view is made of.

// Each label keeps its own reading direction, while the chips themselves stay in tensor order.
function chip(token, extra = "") {
  const attributes = { "data-key": token.key, "data-tip": token.tip };
  return el(`span.chip.${token.role}.${extra}`, attributes, el("bdi", {}, token.label));
}

function textSpans(passage) {
  const spans = passage.groups.map((group) => {
    const key = group.tokens.map((token) => token.key).join(" ");
    return [group.gap && el("span.gap", {}, group.gap), el(`span.span.${group.tokens[0].role}`, { "data-key": key }, group.text)];
  });
  return el(".text", { dir: "auto" }, spans);
}

// Tokens over their ids. The bytes of one character sit together, under that character.
function tokenRow(passage) {
  const groups = passage.groups.map((group, at) => {
    const columns = group.tokens.map((token) =>
      el(".column", {}, chip(token), el("span.id", { "data-key": token.key }, token.id)),
    );
    if (!group.tokens[0].byte) return el(`.group.tone${at % 3}`, {}, columns);
    const character = el("bdi.character", {}, group.text.replaceAll(" ", "␣"));
    return el(`.bytes.tone${at % 3}`, {}, character, el(".group", {}, columns));
  });
  const more = passage.hidden > 0 && el("span.muted", {}, `${number(passage.hidden)} more not drawn`);
  return el(".tokens", {}, groups, more);
}

// One cell of a tensor. Whether it is padding comes from the row's length, never from its id.
function cellOf(grid, row, column) {
  const id = grid.ids[row][column];
  // So does being the decoder's start: T5 starts with its pad id, and BART with its end id.
  const at = column - grid.leading[row];
  const first = grid.starts && at === 0;
  const role = at < 0 || at >= grid.lengths[row] ? "pad" : first ? "start" : grid.roles[id];
  const linked = grid.first_row + row === grid.linked && role !== "pad";
  // After a cut, <end> sits where a token was, and must not light that token up.
  const place = role === "end" ? `end${id}` : at - grid.shift;
  const key = linked ? `${grid.side}${place}` : null;
  const tip = `row ${grid.first_row + row}, column ${column}: ${grid.labels[id]} = ${id}`;
  return { id, role, key, tip, label: grid.labels[id] };
}

function tensor(grid, rowHeight) {
  const width = grid.ids[0].length;
  const rows = grid.ids.map((ids, row) => {
    // In a wide tensor, a row's padding is one element: most of a shuffled batch is padding.
    const from = width > 48 ? Math.min(width, grid.leading[row]) : 0;
    const to = width > 48 ? Math.min(width, from + grid.lengths[row]) : width;
    const cells = range(to).slice(from).map((column) => {
      const { id, role, key, tip } = cellOf(grid, row, column);
      return el(`.cell.${role}`, { "data-key": key, "data-tip": tip }, id);
    });
    const padding = (n) => n > 0 && el(".cell.pad", { style: `grid-column: span ${n}`, "data-tip": `${n} × <pad>` });
    const aside = grid.linked !== null && grid.first_row + row !== grid.linked;
    return el(`.row.${aside ? "aside" : ""}`, {}, padding(from), cells, padding(width - to));
  });
  const digits = Math.max(2, ...Object.keys(grid.labels).map((id) => id.length));
  const style = `--columns: ${width}; --digits: ${digits}; --row: ${rowHeight}px`;
  return el(".tensor", { "data-tensor": grid.title }, tensorTitle(grid), el(`.rows.${width > 48 ? "dense" : ""}`, { style }, rows));
}

function tensorTitle(grid) {
  const [rows, width] = grid.shape;
  const last = grid.first_row + grid.ids.length - 1;
  const caps = [
    grid.ids.length < rows && `rows ${grid.first_row} to ${last}`,
    grid.ids[0].length < width && `the first ${grid.ids[0].length} columns`,
  ].filter(Boolean);
  const size = grid.time_major ? `${number(width)} × ${number(rows)}, drawn transposed` : `${number(rows)} × ${number(width)}`;
  const shape = ` ${size}${caps.length ? `, showing ${caps.join(", ")}` : ""}`;
  return el(".caption", {}, el("b", {}, grid.title), shape);
}

function legend(...roles) {
  const names = { src: "source", trg: "target", cut: "cut" };
  const entry = (role) => el("span", {}, el(`i.cell.${role}`), names[role] ?? `<${role}>`);
  return el(".legend", {}, roles.map(entry));
}

// Stacked bars on one scale, over a legend that gives each part's size.
function memoryBars({ bars, legend: parts }) {
  const full = Math.max(...bars.map((bar) => bar.bytes));
  const colour = (part) => `background: var(--${part.name})`;
  const slice = (part) =>
    el("", { style: `flex-grow: ${part.bytes}; ${colour(part)}`, "data-key": part.name, "data-tip": `${part.name}: ${part.text}` });
  const line = (bar) => [
    el(".muted", {}, bar.title),
    el(".stack", { style: `width: ${(100 * bar.bytes) / full}%` }, bar.parts.map(slice)),
    el("b.total", {}, bar.total),
  ];
  const entry = (part) =>
    el("span", { "data-key": part.name }, el("i", { style: colour(part) }), `${part.name} `, el("b", {}, part.text));
  return [el(".bars", {}, bars.map(line)), el(".legend", {}, parts.map(entry))];
}

// For a download: a row for each cell of some tensors, and a row for each token of a passage.
const CELL_HEADER = ["tensor", "row", "column", "id", "token", "kind"];
const cellRows = (grid) =>
  grid.ids.flatMap((ids, row) => ids.map((_, column) => {
    const { id, label, role } = cellOf(grid, row, column);
    return [grid.title, grid.first_row + row, column, id, label, role];
  }));
const TOKEN_HEADER = ["position", "id", "token", "kind"];
const tokenRows = (passage) => passage.groups.flatMap((group) => group.tokens).map((token, at) => [at, token.id, token.label, token.role]);

// One side of ("same" | "lost" | "added", text) runs: the text without the other side's runs.
const without = (runs, left) => runs.filter(([kind]) => kind !== left).map(([, text]) => text).join("");
