// The findings, most serious first, each with a strip that stands for the whole file.

const ALWAYS_SHOWN = 8;

function drawFindings(root, { findings, stretches, ticks }, emit) {
  const strip = ({ marks }) => {
    const most = Math.max(...marks.map((mark) => mark.count));
    const mark = ({ at, count, lines }) => {
      const style = `left: ${(100 * at) / stretches}%; width: calc(${100 / stretches}% + 1px); height: ${35 + (65 * count) / most}%`;
      return el("i", { style, "data-tip": lines });
    };
    return el(".strip", {}, marks.map(mark));
  };
  const summary = (finding) => [
    el("span.badge", {}, finding.severity),
    el(".what", {},
      el("b", {}, finding.code),
      finding.heuristic && el("span.tag", { "data-tip": "A guess: read the lines before you act" }, "heuristic"),
      el(".muted.message", {}, finding.message)),
    el("b.count", {}, number(finding.count)),
    strip(finding),
  ];
  const inside = (finding) => [
    el("p.remedy", {}, el("b", {}, "Remedy "), finding.remedy),
    finding.elsewhere.map((place) => el("p.muted", {}, `Also in ${place}.`)),
    pairList(finding.pairs, finding.count, emit),
  ];
  const row = (finding, at) => drawer(root, `${finding.code} ${at}`, `finding.${finding.severity}`, summary(finding), () => inside(finding));
  const titles = [el("span"), el("span", {}, "Click a finding for its lines"), el("span.count", {}, "Lines"), el("", {}, "Where in the file, by line", ruler(ticks))];
  // Findings come ranked, so in a long list the notes at its end wait behind one button.
  const rows = findings.map(row);
  const shown = Math.max(ALWAYS_SHOWN, findings.filter((finding) => finding.severity !== "note").length);
  const folded = root.kept.allFindings || rows.length <= shown + 1 ? [] : rows.splice(shown);
  const unfold = (event) => {
    root.kept.allFindings = true;
    event.currentTarget.replaceWith(...folded);
  };
  if (folded.length) rows.push(el("button.more", { onclick: unfold }, `Show ${counted(folded.length, "more note")}`));
  root.append(el(".finding.titles", {}, titles), ...rows);
}
