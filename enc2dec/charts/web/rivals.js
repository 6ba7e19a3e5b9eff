// One text under several tokenizers, a row each, with what each fails to give back.

const TITLE = "One text under several tokenizers";

function draw(root, { rows }) {
  const most = Math.max(1, ...rows.map((row) => row.count ?? 0));
  const run = ([kind, text]) => el({ same: "span", lost: "del", added: "ins" }[kind], {}, text);
  const body = (row) => {
    if (row.waiting) return el(".wide.muted", {}, "Not trained yet");
    if (row.error) return el(".wide.refused", {}, row.error);
    const share = `--share: ${(100 * row.count) / most}%`;
    const back = row.changes && el(".back", { dir: "auto" }, row.changes.map(run));
    return [
      el(".count", { style: share, "data-tip": counted(row.count, "token") }, number(row.count)),
      el("", {}, tokenRow(row.passage), back),
      el(`.verdict.${row.changes ? "lossy" : "exact"}`, {}, row.changes ? "lossy" : "exact"),
    ];
  };
  const name = (row) => el(".name", { "data-tip": row.size && `a vocabulary of ${number(row.size)}` }, el("bdi", {}, row.name));
  root.append(el(".card", {}, rows.map((row) => el(".rival", {}, name(row), body(row)))));
}

const tabulate = ({ rows }) => [
  ["tokenizer", ...TOKEN_HEADER],
  ...rows.filter((row) => row.passage).flatMap((row) => tokenRows(row.passage).map((token) => [row.name, ...token])),
];
