// What the audit's views share. With no `emit`, as in a saved report, line numbers are plain text.

const TITLE = "Audit";

function draw(root, data, emit) {
  const views = { findings: drawFindings, scores: drawScores, slips: drawSlips, cleaning: drawCleaning };
  root.ariaLabel = `${TITLE}: ${data.kind}`;
  views[data.kind](root, data, data.saved ? null : emit);
}

function lineNumber(line, emit) {
  if (!emit) return el("span.line", {}, line);
  return el("button.line.link", { "aria-label": `Open line ${line}`, onclick: () => emit(line) }, line);
}

// Python has drawn the invisible characters as signs. These light them up.
function signed(text) {
  if (!text.trim()) return el("i.muted", {}, text ? "only spaces" : "empty");
  return lit(text);
}
const lit = (text) => text.split(/(‹[0-9A-F]{4,6}›|[⇥↵⍽\ufffd])/).map((part, at) => (at % 2 ? el("mark", {}, part) : part));

// A text is a string, or the runs of a repair, which are drawn as one line before and one after.
function passage(text, side, blamed) {
  const style = `.passage.${side}.${blamed ? "blamed" : ""}`;
  if (typeof text === "string") return el(style, { dir: "auto" }, signed(text));
  const version = (label, own, tag) => {
    const runs = text.map(([kind, part]) => (kind === "same" ? lit(part) : kind === own && el(tag, {}, part)));
    return [el("span.muted", {}, label), el("", { dir: "auto" }, runs)];
  };
  return el(`${style}.versions`, {}, version("before", "lost", "del"), version("after", "added", "ins"));
}

function pairList(pairs, total, emit) {
  const row = (pair) =>
    el(`.pair.${pair.trg === null ? "single" : ""}.${pair.score ? "scored" : ""}`, {},
      lineNumber(pair.line, emit),
      pair.score && el("span.score", {}, pair.score),
      ["src", "trg"].map((side) => pair[side] !== null && passage(pair[side], side, pair.side === side)),
      pair.detail && el(".detail.muted", {}, pair.detail));
  const cap = total > pairs.length && el(".muted.cap", {}, `These are ${number(pairs.length)} of ${number(total)}.`);
  return [el(".pairs", {}, pairs.map(row)), cap];
}

// A row that opens. It is filled only then, and stays open when the data changes.
function drawer(root, name, style, summary, fill) {
  const opened = (root.kept.opened ??= new Set());
  const box = el(`details.${style}`, { "data-name": name }, el("summary", {}, summary));
  const show = () => box.children.length === 1 && box.append(el(".inside", {}, fill()));
  box.addEventListener("toggle", () => (box.open ? opened.add(name) && show() : opened.delete(name)));
  box.open = opened.has(name);
  return box;
}

function ruler(ticks) {
  return el(".ruler", {}, ticks.map(([at, label]) => el("span", { style: `left: ${100 * at}%; translate: ${at > 0.95 ? -100 : at ? -50 : 0}%` }, label)));
}

function key(...entries) {
  return el(".legend", {}, entries.map(([style, name]) => el("span", {}, el(`i.swatch.${style}`), name)));
}

function tabulate({ kind, findings, bars, causes, slips, rules }) {
  if (kind === "findings") {
    const row = (found) => [found.severity, found.code, found.count, found.heuristic, found.message, found.remedy];
    return [["severity", "code", "lines", "heuristic", "message", "remedy"], ...findings.map(row)];
  }
  if (kind === "scores") {
    const row = (bar) => [...bar.range.split(" to ").map(Number), bar.count, ...bar.parts];
    return [["lowest score", "highest score", "pairs", ...causes, "not flagged"], ...bars.map(row)];
  }
  if (kind === "slips") {
    const rows = (slip) => slip.lines.map((at) => [slip.title, slip.offset, at.line, at.src, at.before, at.after]);
    return [["slip", "offset", "line", "source", "target before", "target after"], ...slips.flatMap(rows)];
  }
  const row = (rule) => [rule.name, rule.kind, rule.changed, rule.rejected, rule.only, rule.description];
  return [["rule", "kind", "repaired", "rejected", "rejected by it alone", "description"], ...rules.map(row)];
}
