// A text as tokens and ids, and what comes back when those ids are decoded.

const TITLE = "Tokens and ids";

function draw(root, data) {
  const card = (title, remark, body) =>
    el(".card", {}, el("h3", {}, title, el("span.muted", {}, remark)), body);
  const runs = data.decoded.map(([kind, text]) => el({ same: "span", lost: "del", added: "ins" }[kind], {}, text));
  const verdict = data.exact ? "exactly the text you typed" : "not what you typed: struck out is lost, underlined is new";
  root.append(
    card("Text", "hover over any part", textSpans(data.passage)),
    card("Tokens and ids", "␣, ▁ and Ġ each stand for a space", tokenRow(data.passage)),
    card("Decoded", verdict, el(".text.decoded", { dir: "auto" }, runs)),
  );
}

const tabulate = ({ passage }) => [TOKEN_HEADER, ...tokenRows(passage)];
