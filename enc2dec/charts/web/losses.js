// Lines that a round trip changes. A line number is a button that opens its pair.

function draw(root, { rows }, emit) {
  const run = ([kind, text]) => el({ same: "span", lost: "del", added: "ins" }[kind], {}, text);
  const loss = ({ line, side, changes }) =>
    el(".loss", {},
      el("button.link", { "aria-label": `Open line ${line}`, onclick: () => emit(line) }, line),
      el(`.changes.${side}`, { dir: "auto" }, changes.map(run)));
  const key = el(".muted", {}, el("del", {}, "lost"), " ", el("ins", {}, "new"));
  root.append(el(".key", {}, legend("src", "trg"), key), el(".scroll", {}, rows.map(loss)));
}
