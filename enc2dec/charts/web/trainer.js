// The lazy trainer's words and symbol cache, one recorded frame at a time.

const TITLE = "Inside the trainer";
const PHASES = { index: "Index", refresh: "Choose the active set", recount: "Recount", pick: "Pick", merge: "Merge" };

const unpack = (position) => [Math.floor(position / 2 ** 32), (position >>> 16) & 0xffff, position & 0xffff];
const hex = (value, digits) => value.toString(16).padStart(digits, "0");
const nameOf = (pair) => pair.join(" ");
const total = (rows, size) => rows.reduce((sum, row) => sum + size(row), 0);
const symbol = (label) => chip({ label, role: "src" });

function draw(root, data) {
  // Frames share most of their records, so each is sent once.
  if (data.rows) for (const frame of data.frames) frame.rows = frame.rows.map((at) => data.rows[at]);
  const [phases, story, grid, bits, work, cache] = [".phases", "p.story", ".slots", ".bits", ".work", ".cache"].map((name) => el(name));
  const last = data.frames.length - 1;
  const explain = (position) => bits.replaceChildren(...packed(position));

  const show = (step) => {
    const frame = data.frames[step];
    const change = compare(data.frames[step - 1]?.rows ?? [], frame);
    const phase = ([kind, name]) => el(`span.${frame.kind.endsWith(kind) ? "now" : ""}`, {}, name);
    phases.replaceChildren(...Object.entries(PHASES).map(phase));
    story.textContent = tell(data, frame, change) + (step === last ? " Every word is now one symbol." : "");
    grid.replaceChildren(...wordRows(data, frame, change.winner));
    work.replaceChildren(...workBars(frame, data.frames[last]));
    cache.replaceChildren(...cacheRows(change.rows, explain));
    explain((change.winner ?? frame.rows.at(-1) ?? change.rows[0]).positions.at(-1));
  };

  // Another text is another run, so it starts from the beginning.
  const text = JSON.stringify([data.weights, data.frames[0].slots]);
  if (root.kept.text !== text) Object.assign(root.kept, { text, step: 0, playing: false });
  const key = el("span.muted", {}, el("span.at", {}, "word:left,right"), el("span.at.added", {}, "new"), el("span.at.stale", {}, "stale"), el("span.at.dropped", {}, "dropped"));
  root.append(
    player(root, { last, interval: () => 2200, show, extras: [phases] }).bar,
    story,
    el(".panels", {},
      el(".card", {}, el("h3", {}, "Distinct words", el("span.muted", {}, "a slot never moves")), grid, bits, work),
      el(".card", {}, el("h3", {}, "Symbol cache", key), cache)),
  );
}

// What this frame's event did to each record. One that has just gone is drawn a last time.
function compare(before, frame) {
  const [was, is] = [before, frame.rows].map((rows) => new Map(rows.map((row) => [nameOf(row.pair), row])));
  const rows = [...new Map([...was, ...is])].map(([name, row]) => {
    const [old, now] = [was.get(name), is.get(name)];
    const won = name === nameOf(frame.pair);
    const dropped = won ? [] : (old?.positions ?? []).filter((at) => !now?.positions.includes(at));
    const recounted = !won && old?.count === null && now?.count !== null;
    const forgotten = Boolean(old?.count) && now?.count === null;
    const positions = [...new Set([...row.positions, ...dropped])].sort((a, b) => a - b);
    return { ...row, count: now || won ? row.count : 0, positions, dropped, recounted, forgotten, won, added: !old && before.length > 0 };
  });
  return { rows, winner: rows.find((row) => row.won) };
}

function tell(data, frame, { rows, winner }) {
  const having = (flag) => rows.filter((row) => row[flag]);
  const dropped = total(rows, (row) => row.dropped.length);
  const recount = `The position lists give ${counted(having("recounted").length, "unknown count")}${dropped ? `, dropping ${counted(dropped, "stale position")}` : ""}`;
  const active = frame.rows.filter((row) => row.active);
  if (frame.kind === "index") {
    return `The only pass over the words: ${counted(total(rows, (row) => row.positions.length), "position")} filed under ${counted(rows.length, "pair")}. Each pair has one record in the cache, however often it occurs. Nothing is counted yet.`;
  }
  if (frame.kind === "refresh") {
    return `${recount}. The top ${active.length} of ${counted(frame.rows.length, "pair")} will be active for ${data.refresh_every} merges. This is scaled down: SentencePiece keeps the top 5%, at least 1,000, for 100 merges.`;
  }
  if (frame.kind === "early-refresh") {
    return `A pair that was left out might now beat every active one, so the set is chosen again early. ${recount}. SentencePiece, with its far larger set, does not check this.`;
  }
  if (frame.kind === "recount") {
    const waiting = frame.rows.filter((row) => row.count === null).length;
    return `${recount}. Known counts are reused.${waiting ? ` Outside the active set, ${counted(waiting, "unknown count")} can wait.` : ""}`;
  }
  if (frame.kind === "pick") {
    const tied = active.filter((row) => row.count === winner.count).length > 1;
    return `Of ${counted(active.length, "active pair")}, “${nameOf(winner.pair)}” wins with a count of ${winner.count}. No word was read to find it.${tied ? " The tie goes to the shortest piece, then to the first in UTF-8." : ""}`;
  }
  return `“${winner.pair.join("")}” is written by following its list of ${counted(winner.positions.length, "position")}. That forgets ${counted(having("forgotten").length, "count")} of neighbouring pairs, and adds ${counted(having("added").length, "new pair")} to the active set. Stale positions stay where they are.`;
}

function wordRows(data, frame, winner) {
  const width = Math.max(...frame.slots.map((slots) => slots.length));
  const touching = (positions, row, slot) => positions.filter((at) => unpack(at)[0] === row && unpack(at).includes(slot, 1));
  const listed = frame.rows.flatMap((row) => row.positions);
  const line = (...cells) => el(".line", { style: `--width: ${width}` }, cells);
  const word = (slots, row) => {
    const starts = range(slots.length).filter((at) => slots[at]);
    const cells = starts.map((at, place) => {
      const key = touching(listed, row, at).map((position) => `p${position}`).join(" ") || null;
      const marked = touching(winner?.positions ?? [], row, at).length > 0;
      const cell = chip({ label: slots[at], role: "src", key }, marked ? frame.kind : "");
      cell.style.gridColumn = `span ${(starts[place + 1] ?? slots.length) - at}`;
      return cell;
    });
    return line(el("span.ruler", {}, row), cells, el("span.weight", {}, `×${data.weights[row]}`));
  };
  return [line(el("span"), range(width).map((at) => el("span.ruler", {}, at))), ...frame.slots.map(word)];
}

// One position as the 64-bit number that is stored.
function packed(position) {
  const [word, left, right] = unpack(position);
  const field = (value, digits, name) => el("", { style: `flex: ${digits}` }, el("b", {}, hex(value, digits)), `${name}, ${4 * digits} bits`);
  return [el("span.at", {}, `${word}:${left},${right}`), field(word, 8, "word"), field(left, 4, "left"), field(right, 4, "right")];
}

function workBars(frame, end) {
  const bar = (name, value, kind) => [
    el("span.muted", {}, name),
    el("", {}, el(`.bar.${kind}`, { style: `width: ${(100 * value) / Math.max(end.visits, end.naive)}%` })),
    el("b", {}, number(value)),
  ];
  return [...bar("Places read", frame.visits, "lazy"), ...bar("by a naive trainer", frame.naive, "naive")];
}

function cacheRows(rows, explain) {
  const entry = (row, position) => {
    const [word, left, right] = unpack(position);
    const state = row.dropped.includes(position) ? "dropped" : row.stale.includes(position) ? "stale" : row.added ? "added" : "";
    const attributes = { "data-key": `p${position}`, "data-tip": `0x${hex(position, 16)}`, onpointerenter: () => explain(position), onfocus: () => explain(position) };
    return el(`span.at.${state}`, attributes, `${word}:${left},${right}`);
  };
  const record = (row) => {
    const count = el(`b.tally.${row.recounted || row.forgotten ? "changed" : ""}`, {}, row.count ?? "?");
    const list = el(".list", {}, row.positions.map((position) => entry(row, position)));
    return el(`.record.${row.won ? "won" : ""}.${row.count === 0 ? "gone" : ""}`, {}, el(".pair", {}, row.pair.map(symbol)), count, list);
  };
  const part = (title, members, name) =>
    members.length ? [el(`.part.${name}`, {}, el(".caption", {}, title), el(".records", {}, members.map(record)))] : [];
  return [
    ...part("Active set: searched for the winner", rows.filter((row) => row.active), "active"),
    ...part("The rest: not looked at until the set is chosen again", rows.filter((row) => !row.active), "rest"),
  ];
}

function tabulate({ frames }) {
  const records = (frame, step) => frame.rows.map((row) => [step, frame.kind, ...row.pair, row.count, row.active, row.positions.length, row.stale.length]);
  return [["step", "event", "left", "right", "count", "active", "positions", "stale"], ...frames.flatMap(records)];
}
