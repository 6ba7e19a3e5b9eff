// Each twin writes its answer a token at a time, with the odds that it gave the next token.

const TITLE = "Decoding, step by step";

function draw(root, { twins }) {
  const cards = el(".cards");
  const last = Math.max(...twins.map((twin) => twin.steps.length)) - 1;
  const show = (step) => cards.replaceChildren(...twins.map((twin) => decoding(twin, step, (to) => controls.jump(to))));
  const controls = player(root, { last, interval: () => 800, show });
  root.append(controls.bar, cards);
}

function decoding(twin, step, jump) {
  const at = Math.min(step, twin.steps.length - 1);
  const written = twin.answer.map((token, place) => {
    const node = chip({ ...token, tip: `Go to token ${place + 1}` }, place > at ? "ahead" : place === at ? "now" : "");
    node.onclick = () => jump(place);
    return node;
  });
  const candidate = (token) =>
    el(
      `.candidate.${token.chosen ? "chosen" : ""}`,
      {},
      el("", {}, chip(token)),
      el(`.track.${token.role}`, {}, el("", { style: `width: ${100 * token.share}%` })),
      el("span", {}, token.text, token.chosen && " ◂"),
    );
  const line = (name, chips) => [el(".muted", {}, name), el(".tokens", {}, chips)];
  return el(
    `.card.${twin.tone}`,
    {},
    el("h3", {}, `${twin.name}: `, el("bdi.said", {}, twin.text)),
    el(".lines", {}, line("reads", twin.src.map((token) => chip(token))), line("writes", [chip({ role: "start", label: "<start>" }), written])),
    el(".caption", {}, `The likeliest choices for token ${at + 1}`),
    twin.steps[at].map(candidate),
  );
}

function tabulate({ twins }) {
  const odds = (twin) => twin.steps.flatMap((tokens, at) => tokens.map((token) => [twin.name, at + 1, token.label, token.share, token.chosen]));
  return [["model", "step", "token", "probability", "chosen"], ...twins.flatMap(odds)];
}
