// The text's length, and the tokens made.

function tokensCard(view) {
  const { data, kept, merged, last, jump } = view;
  const link = (made, step) =>
    el(`button.chip.${data.side}.${made === step - 1 ? "fresh" : ""}`, { onclick: () => jump(made + 1) }, el("bdi", {}, merged(made)), el("small", {}, number(made + 1)));
  let found = kept.query ? search(view, kept.query) : null;
  const list = live(".tokens.recent", (step) => {
    const steps = found?.slice(0, MATCHES) ?? range(Math.min(step, RECENT)).map((back) => step - 1 - back);
    return steps.map((made) => link(made, step));
  });
  const caption = live(".caption", (step) => {
    if (!found) return step ? "Newest tokens" : last ? "No new tokens yet. Press play." : "No new tokens.";
    if (!found.length) return "No merge made a token with that in it.";
    return found.length > MATCHES ? `The best ${MATCHES} of ${number(found.length)} matches` : `${found.length} found`;
  });
  const oninput = () => {
    found = (kept.query = box.value) ? search(view, kept.query) : null;
    jump(found?.length ? found[0] + 1 : kept.step);
  };
  const box = el("input.search", { type: "search", placeholder: "Find a token", "aria-label": "Find a token", value: kept.query, oninput });
  return card(...(data.lengths ? [el("h3", {}, "Length of the text"), curve(view)] : [el("h3", {}, "Tokens")]), box, caption, list);
}

// The merges whose token holds the query: that very token, then it with a word's edge, then the rest.
function search({ merged, last }, query) {
  const plain = (text) => text.replace(/[ ␣▁Ġ]|<\/w>$/g, "␣");
  const wanted = plain(query);
  const fit = (token) => (token === wanted ? 0 : token === `␣${wanted}` || token === `${wanted}␣` ? 1 : 2);
  const found = range(last).map((step) => [step, plain(merged(step))]).filter(([, token]) => token.includes(wanted));
  return found.sort((a, b) => fit(a[1]) - fit(b[1])).map(([step]) => step);
}

function curve({ data, last, jump }) {
  const [x, y] = [(step) => (100 * step) / (last || 1), (step) => 100 - (100 * data.lengths[step]) / data.lengths[0]];
  // The early merges matter most, so that is where the points lie thickest.
  const steps = [...new Set(range(301).map((at) => Math.round(last * (at / 300) ** 2)))];
  const line = `M${steps.map((step) => `${x(step)},${y(step)}`).join("L")}`;
  const stepAt = ({ clientX }) => {
    const { left, width } = plot.getBoundingClientRect();
    return Math.round(last * Math.max(0, Math.min(1, (clientX - left) / width)));
  };
  const dot = el(".dot");
  const drawing = el("svg", { viewBox: "0 0 100 100", preserveAspectRatio: "none" }, el("path.area", { d: `${line}V100H0z` }), el("path.line", { d: line }));
  const follow = (event) => event.buttons === 1 && jump(stepAt(event));
  const plot = el(`.plot.${data.side}`, { role: "img", "aria-label": "Tokens in the text against merges made", onpointerdown: follow, onpointermove: follow }, drawing, dot);
  const share = el("b");
  const ends = (...labels) => el(".ends", {}, labels.map((label) => el("span", {}, label)));
  const show = (step) => {
    Object.assign(dot.style, { left: `${x(step)}%`, top: `${y(step)}%` });
    share.textContent = `${Math.round(100 - y(step))}% left`;
  };
  return { show, node: el(".curve", {}, ends(counted(data.lengths[0], "token"), share), plot, ends("0", counted(last, "merge"))) };
}
