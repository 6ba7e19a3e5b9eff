// The two ways to fill a batch. Each card is a button that makes it the plan.

const TITLE = "The plan's two budgets";

function draw(root, { cards }, emit) {
  const size = ({ name, bytes, text }) => el(`.${name}`, { style: `flex-grow: ${bytes}`, "data-tip": `${name}: ${text}` });
  const card = ({ by, chosen, colour, title, budget, settings, figures, worst, parts }) =>
    el(
      "button.card",
      { "aria-pressed": chosen, "data-by": by, style: `--hue: ${colour}`, onclick: () => emit(by) },
      el(".head", {}, el("b", {}, `${title}: ${budget}`), el(".badge", {}, chosen ? "the plan" : "choose")),
      el(".muted", {}, settings),
      el(".figures", {}, Object.entries(figures).map(([name, value]) => el("", {}, el("b", {}, value), el(".muted", {}, name)))),
      el(".muted", {}, worst),
      el(".stack", {}, parts.map(size)),
      el(".legend", {}, parts.map(({ name, text }) => el("span", {}, el(`i.${name}`), `${name} ${text}`))),
    );
  root.append(el(".cards", {}, cards.map(card)));
}

function tabulate({ cards }) {
  const parts = ["tensors", "headroom", "free"];
  const bytes = (card) => parts.map((name) => card.parts.find((part) => part.name === name)?.bytes ?? 0);
  const row = (card) => [card.title, card.budget, card.settings, card.chosen, ...Object.values(card.figures).map(unformatted), ...bytes(card)];
  return [["kind", "budget", "settings", "chosen", ...Object.keys(cards[0].figures), ...parts.map((name) => `${name} bytes`)], ...cards.map(row)];
}
