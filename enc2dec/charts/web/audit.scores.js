// How the scores are spread, over the pairs of one bar or else the worst of all.

function drawScores(root, { causes, bars, ticks, worst }, emit) {
  const most = Math.max(...bars.map((bar) => bar.count));
  const styles = ["rejected", "warning", "note", "sound"];
  const explained = (pair) => ({ ...pair, detail: causes[pair.cause] });
  const list = el("");
  const choose = (chosen) => {
    columns.forEach((column, at) => column.setAttribute("aria-pressed", at === chosen));
    const bar = bars[chosen];
    const title = bar ? `Scores from ${bar.range}` : `The ${counted(worst.length, "worst pair")}`;
    const back = bar ? el("button.link", { onclick: () => choose(null) }, "Back to the worst") : "Click a bar for its pairs.";
    list.replaceChildren(el("", {}, el(".caption", {}, el("b", {}, title), " ", back), pairList((bar?.pairs ?? worst).map(explained), bar?.count, emit)));
  };
  // The few bad pairs are the point of this chart, and a linear axis would flatten them out of sight.
  const columns = bars.map(({ range, count, parts }, at) => {
    const about = `${counted(count, "pair")}, ${range}`;
    const attributes = { "data-tip": about, "aria-label": about, disabled: count ? null : "", onclick: () => choose(at) };
    const height = `height: ${(100 * Math.log1p(count)) / Math.log1p(most)}%`;
    const slices = parts.map((share, part) => el(`i.swatch.${styles[part]}`, { style: `flex-grow: ${share}` }));
    return el("button", attributes, el("span", { style: height }, slices));
  });
  const title = el(".caption", {}, el("b", {}, "Pairs by score"), ` on a log scale, up to ${number(most)}`, el("span.tag", {}, "heuristic"));
  const seen = [...causes, "not flagged"].map((name, part) => [styles[part], name]).filter((_, part) => bars.some((bar) => bar.parts[part]));
  root.append(el(".spread", {}, title, key(...seen)), el(".scroll", {}, el(".broad", {}, el(".histogram", {}, columns), ruler(ticks))), list);
  choose(null);
}
