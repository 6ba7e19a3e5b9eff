// A table of exact text. A line number is a button that opens its pair.

const TITLE = "Table";

function draw(root, { header, rows, marked, saved }, emit) {
  root.ariaLabel = `${TITLE} of ${header.filter(Boolean).join(", ")}`;
  const isFigure = (value) => typeof value === "number" || value?.line !== undefined;
  const cell = (value) => {
    if (typeof value === "number") return el("td.figure", {}, number(value));
    if (typeof value === "string") return el("td", { dir: "auto" }, highlight(value, marked));
    if (value.tokens) return el("td", {}, el(".tokens", {}, value.tokens.map((token) => chip(token))));
    if (saved) return el("td.figure", {}, value.line);
    const open = { "aria-label": `Open line ${value.line}`, onclick: () => emit(value.line) };
    return el("td.figure", {}, el("button.link", open, value.line));
  };
  const titles = header.map((title, at) => el(`${title ? "th" : "td"}.${isFigure(rows[0]?.[at]) ? "figure" : ""}`, {}, title));
  const body = rows.map((row) => el("tr", {}, row.map(cell)));
  root.append(el(".scroll", {}, el("table", {}, el("thead", {}, el("tr", {}, titles)), el("tbody", {}, body))));
}

function highlight(text, marked) {
  if (!marked) return text;
  const literal = marked.replace(/[.*+?^${}()|[\]\\]/g, "\\$&");
  return text.split(new RegExp(`(${literal})`, "i")).map((part, at) => (at % 2 ? el("mark", {}, part) : part));
}

function tabulate({ header, rows }) {
  const plain = (value) => value?.tokens?.map((token) => token.label).join(" ") ?? value?.line ?? value;
  return [header, ...rows.map((row) => row.map(plain))];
}
