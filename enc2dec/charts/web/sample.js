// What a language model wrote, and how likely it found each token.

const TITLE = "What the model wrote";

function draw(root, { prompt, text, tokens }) {
  const opening = text.startsWith(prompt) ? prompt : "";
  const chips = tokens.map((token) => {
    const node = chip(token);
    node.style.setProperty("--chance", `${100 * token.chance}%`);
    return node;
  });
  root.append(
    el(".card", {},
      el(".text", { dir: "auto" }, el("b", {}, opening), text.slice(opening.length)),
      el(".caption", {}, "The same, token by token. The fuller a token, the likelier the model found it."),
      el(".tokens", {}, chips)),
  );
}

const tabulate = ({ tokens }) => [["position", "token", "probability"], ...tokens.map((token, at) => [at, token.label, token.chance])];
