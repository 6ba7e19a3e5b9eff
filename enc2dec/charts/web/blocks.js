// One window in its stream, its x over its y, and its batch beside a batch of padded pairs.

const TITLE = "Windows over a stream";

function draw(root, data, emit) {
  // One pixel of a row is the line under it.
  const height = (grid) => Math.max(2, Math.min(20, Math.floor(132 / grid.ids.length)));
  const pairs = data.pairs.map((grid) => {
    const node = tensor(grid, height(grid));
    node.style.flexGrow = grid.ids[0].length;
    return node;
  });
  const windows = tensor(data.x, height(data.x));
  windows.querySelector(".caption").append(`, batch ${number(data.chosen.batch)}`);
  windows.querySelectorAll(".row").forEach((row, at) => {
    const nth = data.chosen.window - data.chosen.row + at;
    row.dataset.key = `window${nth}`;
    row.classList.toggle("chosen", at === data.chosen.row);
    row.onclick = () => emit(nth);
  });
  const card = (title, about, ...body) =>
    el(".card", {}, el("h3", {}, title, el("span.muted", {}, about)), body);
  const lineEnd = el("span", {}, el("i.cell.end"), "newline or <end>");
  const key = legend("src", "trg", "unk", "pad");
  key.append(lineEnd);
  root.append(
    card("Decoder-only: one stream, cut into windows", whereabouts(data), stream(data, emit), shifted(data)),
    el(".versus", {},
      card("Blocks", `no padding; ${data.crossing} span a line end`, windows),
      card("Padded pairs", `${data.padding} padding`, el(".sides", {}, pairs))),
    el(".foot", {}, key, el("span.muted", {}, "Click a window or a row of x to follow it.")),
  );
}

function whereabouts({ chosen, line }) {
  return `row ${chosen.row} of batch ${number(chosen.batch)} starts at token ${number(chosen.start)}, on line ${number(line)}`;
}

function stream({ stretches, chosen }, emit) {
  const stretch = ({ window: nth, tip, tokens }, at) => {
    const kind = nth < 0 ? "spare" : nth === chosen.window ? "chosen" : `tone${at % 2}`;
    const pick = nth < 0 ? {} : { "data-key": `window${nth}`, onclick: () => emit(nth) };
    const words = tokens.map((token) => [el(`bdi.word.${token.role}`, {}, token.label), el("wbr")]);
    return el(`span.window.${kind}`, { "data-tip": tip, ...pick }, words);
  };
  return el(".stream", {}, stretches.map(stretch));
}

// A token is in both rows, one column apart, and hovering it lights both.
function shifted({ tokens, size }) {
  const cells = tokens.map((token, at) => () => el("td", {}, chip({ ...token, key: `token${at}` })));
  const more = () => size >= tokens.length && el("td.muted", {}, `${number(size + 1 - tokens.length)} more`);
  const row = (name, some) => el("tr", { "data-row": name }, el("th", {}, name), some.map((cell) => cell()), more());
  return el(".scroll", {}, el("table", {}, row("x", cells.slice(0, -1)), row("y", cells.slice(1))));
}

const tabulate = ({ x, pairs }) => [CELL_HEADER, ...[x, ...pairs].flatMap(cellRows)];
