// BPE's merges, replayed. Step k shows the words after k merges, and the contest for the next one.

const TITLE = "The merges, step by step";
const RECENT = 12;
const MATCHES = 12;
const ARRAYS = { u1: Uint8Array, u2: Uint16Array, u4: Uint32Array, f8: Float64Array };

function unpack({ type, base64 }) {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  return new ARRAYS[type](bytes.buffer);
}

const unpacked = (sent) => Object.fromEntries(Object.entries(sent).map(([name, value]) => [name, value?.base64 === undefined ? value : unpack(value)]));

// Byte-level BPE spells each byte as a letter, so é is Ã©. Whole characters are drawn as themselves,
// and the bytes of a part of one in hex. Ġ and the other letters for ASCII stay as the tool has them.
function readable(label, highBytes) {
  if (!highBytes) return label;
  const hex = (letter) => `%${(128 + highBytes.indexOf(letter)).toString(16).toUpperCase()}`;
  const escaped = [...label].map((letter) => (highBytes.includes(letter) ? hex(letter) : letter === "%" ? "%25" : letter)).join("");
  const decode = (bytes) => {
    try {
      const text = decodeURIComponent(bytes);
      return /[\p{C}\p{Z}]/u.test(text) ? bytes : text;
    } catch {
      return bytes;
    }
  };
  const characters = /%[CD].%[89AB].|%E.(%[89AB].){2}|%F.(%[89AB].){3}/g;
  return escaped.replace(characters, decode).replace(/%(..)/g, (_, byte) => (byte === "25" ? "%" : `‹${byte}›`));
}

function draw(root, sent, emit) {
  const data = unpacked(sent);
  const kept = root.kept;
  if (kept.run !== data.run || kept.start !== data.start) Object.assign(kept, { run: data.run, start: data.start, step: data.start ?? 0, playing: false, ties: {} });
  Object.assign(kept.ties, data.ties);

  const halves = (step) => [...data.pairs.slice(2 * step, 2 * step + 2)];
  const view = {
    data,
    kept,
    emit,
    halves,
    last: data.pairs.length / 2,
    words: data.words.map(timed),
    token: (label, extra) => chip({ label: readable(label, data.high_bytes), role: data.side }, extra),
    merged: (step) => readable(halves(step).map((half) => data.symbols[half]).join(""), data.high_bytes),
    jump: (step) => controls.jump(step),
  };
  const parts = [statusLine(view), contestCard(view), wordsCard(view), tokensCard(view)];

  const changes = view.words.flatMap((word) => word.when).filter(Number.isFinite);
  const nextChange = (step) => Math.min(...changes.map((at) => (at > step ? at : at + 1)).filter((at) => at > step));
  const skip = el("button", { onclick: () => view.jump(nextChange(kept.step)) }, "Next change in my words");
  const speeds = [1, 5, 50].map((rate) => el("option", { value: rate }, `${rate} a second`));
  const speed = el("select", { "aria-label": "Merges a second", onchange: () => (kept.speed = speed.value) }, speeds);
  speed.value = kept.speed ?? 1;
  const show = (step) => {
    parts.forEach((part) => part.show(step));
    skip.disabled = !Number.isFinite(nextChange(step));
  };

  const controls = player(root, { last: view.last, interval: () => 1000 / speed.value, show, extras: [speed, skip] });
  const [status, ...cards] = parts.map((part) => part.node);
  root.append(controls.bar, status, el(".panels", {}, cards));
}

// A part of the view whose children are drawn afresh at every step.
function live(name, children) {
  const node = el(name);
  return { node, show: (step) => node.replaceChildren(...[children(step)].flat(Infinity).filter(Boolean)) };
}

function card(...children) {
  const node = el(".card", {}, children.map((child) => child.node ?? child));
  return { node, show: (step) => children.forEach((child) => child.show?.(step)) };
}

function statusLine({ data, last }) {
  const figure = (value, name) => el("", {}, el("b", {}, number(value)), name);
  return live(".status", (step) => [
    figure(step, `of ${counted(last, "merge")} made`),
    data.counts && [figure(data.base + step, "tokens in the vocabulary"), figure(data.lengths[step], "tokens in the text")],
  ]);
}

function tabulate(sent) {
  const { pairs, symbols, counts, lengths, high_bytes } = unpacked(sent);
  const row = (step) => {
    const halves = [symbols[pairs[2 * step]], symbols[pairs[2 * step + 1]]];
    const tokens = [...halves, halves.join("")].map((label) => readable(label, high_bytes));
    return [step + 1, ...tokens, counts?.[step], lengths?.[step + 1]];
  };
  return [["merge", "left", "right", "token", "count", "tokens in the text"], ...range(pairs.length / 2).map(row)];
}
