// Slips as steps off the line of the file. Below, one slip's targets move to where they belong.

const SLIP_ROW = 42;

function drawSlips(root, { slips, total, ticks }, emit) {
  const furthest = Math.max(...slips.map((slip) => Math.abs(slip.offset)));
  const lines = el("");
  const choose = (chosen) => {
    steps.forEach((step, at) => step.setAttribute("aria-pressed", at === chosen));
    const turn = (by, label) => el("button.link", { onclick: () => choose((chosen + by + slips.length) % slips.length) }, label);
    const cap = total > slips.length ? `, the longest of ${number(total)}` : "";
    const pager = slips.length > 1 && el(".muted", {}, turn(-1, "Previous"), ` ${chosen + 1} of ${slips.length}${cap} `, turn(1, "Next"));
    const titles = el(".slipped.titles", {}, ["Line", "Source", "Target before", "", "Target after the repair"].map((title) => el("span", {}, title)));
    const title = el(".caption", {}, el("b", {}, slips[chosen].title), el("span.tag", {}, "heuristic"));
    lines.replaceChildren(el(".spread", {}, title, pager), el(".scroll", {}, titles, slippedLines(slips[chosen].lines, emit)));
  };
  const steps = slips.map(({ title, offset, start, share }, at) => {
    const height = 20 + (30 * Math.abs(offset)) / furthest;
    const style = `left: ${100 * start}%; width: ${100 * share}%; height: ${height}%; ${offset > 0 ? "bottom" : "top"}: 50%`;
    return el("button", { style, "data-tip": title, "aria-label": title, onclick: () => choose(at) }, el("span", {}, `${offset > 0 ? "+" : "−"}${Math.abs(offset)}`));
  });
  root.append(el(".caption", {}, el("b", {}, "Along the file"), " how many lines from its source each translation lies"), el(".track", {}, steps), ruler(ticks), lines);
  choose(slips.reduce((longest, slip, at) => (slip.share > slips[longest].share ? at : longest), 0));
}

function slippedLines(lines, emit) {
  return lines.map(({ row, line, src, before, used, after, from }, at) => {
    const moved = from !== row || after === null;
    const cell = (style, text, key) => el(`.passage.${style}`, { dir: "auto", "data-key": key, "data-tip": text }, el("span", {}, signed(text)));
    // A curve is drawn only between lines that are on screen with no gap between them.
    const curve = after !== null && lines[at + from - row]?.row === from
      && el("path", { d: `M0 ${(from - row + 0.5) * SLIP_ROW}c20 0 20 ${(row - from) * SLIP_ROW} 40 ${(row - from) * SLIP_ROW}` });
    const skipped = at > 0 && row - lines[at - 1].row - 1;
    return [
      skipped > 0 && el(".skipped.muted", {}, `${counted(skipped, "more line")} like these`),
      el(`.slipped.${moved ? "moved" : ""}`, { style: `height: ${SLIP_ROW}px` },
        lineNumber(line, emit),
        cell("src", src, after === null ? null : `t${from}`),
        cell(`trg.${moved ? "wrong" : ""}.${used ? "" : "spare"}`, before, `t${row}`),
        el("svg", { width: 40, height: SLIP_ROW }, curve),
        after === null ? el(".passage.pad.muted", {}, el("span", {}, "No translation: this line is rejected")) : cell(`trg.${moved ? "right" : ""}`, after, `t${from}`)),
    ];
  });
}
