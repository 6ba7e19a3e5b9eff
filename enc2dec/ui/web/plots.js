// A Plotly chart's points: as rows for a download, and one at a time for the keyboard.

// What cannot be hovered is a guide, such as a diagonal, and holds no data.
const dataTraces = (plot) => plot.data.map((trace, curve) => ({ ...trace, curve })).filter((trace) => trace.hoverinfo !== "skip");

function pointsOf({ x, y, z, customdata }) {
  if (!z) return x.map((_, at) => ({ at, x: x[at], y: y[at], customdata: customdata?.[at] }));
  const square = (row, column) => ({ at: [row, column], x: x[column], y: y[row], customdata: customdata?.[row][column] });
  return z.flatMap((values, row) => values.flatMap((value, column) => (value === null ? [] : [square(row, column)])));
}

// Plotly's labels are escaped, and may hold line breaks.
const ENTITIES = { "<br>": " ", "&lt;": "<", "&gt;": ">", "&amp;": "&" };
const unescaped = (label) => label.replace(/<br>|&(lt|gt|amp);/g, (entity) => ENTITIES[entity]);

// A row for each series and point. Panels that share their x add columns to the same rows.
function plotRows(plot) {
  const title = (axis) => unescaped(plot.layout[axis.replace(/^./, "$&axis")]?.title?.text ?? axis).replace(" (log)", "");
  const rows = new Map();
  for (const trace of dataTraces(plot)) {
    const columns = trace.meta?.columns ?? [[title("x"), "x"], [title(trace.yaxis ?? "y"), "y"]];
    for (const point of pointsOf(trace)) {
      const read = (source) => (Array.isArray(source) ? source[point.at] : source.split(".").reduce((value, field) => value[field], point));
      const key = trace.meta?.columns ? `${trace.curve} ${point.at}` : `${trace.name} ${point.at} ${point.x}`;
      if (!rows.has(key)) rows.set(key, new Map(trace.name ? [["series", unescaped(trace.name)]] : []));
      for (const [name, source] of columns) rows.get(key).set(name, read(source));
    }
  }
  const header = [...new Set([...rows.values()].flatMap((row) => [...row.keys()]))];
  return [header, ...[...rows.values()].map((row) => header.map((name) => row.get(name)))];
}

// Left and right move along a series, up and down to another. Each shows what hovering would.
function linkPlotKeys(figure) {
  const plot = () => figure.querySelector(".js-plotly-plot");
  const clamp = (at, list) => Math.max(0, Math.min(list.length - 1, at));
  let [series, place] = [0, 0];
  const show = (across, along) => {
    const traces = dataTraces(plot()).filter((trace) => trace.x.length > 0);
    if (!traces.length) return;
    const trace = traces[(series = clamp(series + across, traces))];
    const points = pointsOf(trace);
    const point = points[(place = clamp(place + along, points))];
    Plotly.Fx.hover(plot(), [{ curveNumber: trace.curve, pointNumber: point.at }], `x${trace.yaxis ?? "y"}`);
  };
  figure.tabIndex = 0;
  figure.addEventListener("focus", () => figure.matches(":focus-visible") && show(0, 0));
  figure.addEventListener("blur", () => plot() && Plotly.Fx.unhover(plot()));
  figure.addEventListener("keydown", (event) => {
    const move = { ArrowLeft: [0, -1], ArrowRight: [0, 1], ArrowUp: [-1, 0], ArrowDown: [1, 0] }[event.key];
    if (!move || event.altKey || event.metaKey) return;
    event.preventDefault();
    show(...move);
  });
}
