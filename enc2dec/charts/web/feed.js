// Three rows of the batch that a run is fed, its causal mask, and what the batch check says.

const TITLE = "The batch that the model is fed";

function draw(root, { tensors, causal, findings }) {
  const look = (allowed, row, column) => el(`.cell.${!allowed ? "pad" : column > row ? "unk" : "trg"}`);
  const mask = el(
    `.mask.${causal.length > 12 ? "dense" : ""}`,
    { style: `--columns: ${causal.length}`, "data-tip": "Each row is a step, and may look at its filled columns" },
    causal.map((cells, row) => cells.map((allowed, column) => look(allowed, row, column))),
  );
  const said = findings.map(({ severity, message, remedy }) =>
    el(".finding", {}, el(`b.${severity}`, {}, `Batch check, ${severity}: `), `${message} `, el("span.muted", {}, remedy)),
  );
  root.append(
    el(".tensors", {}, tensors.map(tokenGrid), el("", {}, el(".caption", {}, el("b", {}, "Causal mask")), mask)),
    ...(said.length ? said : [el(".finding", {}, el("b.clean", {}, "Batch check: "), "nothing to report.")]),
  );
}

// Padding is hatched while it is ignored, and red once the model reads it or the loss scores it.
function tokenGrid({ title, shape, rows, used }) {
  const cell = (token, row, column) => {
    const counted = token.role === "pad" && used[row][column];
    const tip = token.label + (token.role !== "pad" ? "" : counted ? ", not ignored" : ", ignored");
    const text = token.role === "pad" && (!counted || shape[1] > 12) ? "" : token.label.replace(/^<(start|end|unk|pad)>$/, "$1");
    return el(`.cell.${counted ? "unk.counted" : token.role}`, { "data-tip": tip }, el("bdi", {}, text));
  };
  const cells = rows.map((tokens, row) => tokens.map((token, column) => cell(token, row, column)));
  const caption = el(".caption", {}, el("b", {}, title), ` ${shape[0]} × ${shape[1]}`);
  return el(".tensor", { "data-tensor": title }, caption, el(".cells", { style: `--columns: ${shape[1]}` }, cells));
}

function tabulate({ tensors }) {
  const cells = ({ title, rows, used }) =>
    rows.flatMap((tokens, row) => tokens.map((token, column) => [title, row, column, token.label, token.role, used[row][column]]));
  return [["tensor", "row", "column", "token", "kind", "used"], ...tensors.flatMap(cells)];
}
