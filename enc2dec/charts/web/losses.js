// Lines that a round trip changes. A line number is a button that opens its pair.

const TITLE = "Lines that a round trip changes";

function draw(root, { rows }, emit) {
  const run = ([kind, text]) => el({ same: "span", lost: "del", added: "ins" }[kind], {}, text);
  const loss = ({ line, side, changes }) =>
    el(".loss", {},
      el("button.link", { "aria-label": `Open line ${line}`, onclick: () => emit(line) }, line),
      el(`.changes.${side}`, { dir: "auto" }, changes.map(run)));
  const key = el(".muted", {}, el("del", {}, "lost"), " ", el("ins", {}, "new"));
  root.append(el(".key", {}, legend("src", "trg"), key), el(".scroll", {}, rows.map(loss)));
}

const tabulate = ({ rows }) => [
  ["line", "side", "text", "decoded"],
  ...rows.map(({ line, side, changes }) => [line, side, without(changes, "added"), without(changes, "lost")]),
];
