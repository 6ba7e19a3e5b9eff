// The zoom at which the projected picture fills the screen.

// Under this width in its own pixels, a view would fold its columns as it does on a small screen.
const NARROWEST = 780;
const main = () => document.querySelector('[data-testid="stMainBlockContainer"]');
const leastZoom = () => (document.querySelector(".st-key-lesson_bar") ? 0.85 : 1) * Math.max(1, Math.min(innerWidth / 1280, innerHeight / 720));
// The decoder has a screen to itself, and its first step brings it into sight.
const overflow = () => main().offsetHeight - (document.querySelector(".st-key-decoder")?.offsetHeight ?? 0) - innerHeight;
const drawnViews = () => all(".stElementContainer").map(viewIn).filter(Boolean);

// The largest zoom, up to `from`, at which all is in sight. What is too tall even at the least is left to scroll.
function fit(from) {
  for (const chart of all(".stPlotlyChart")) chart.closest(".stElementContainer").style.setProperty("--tall", `${chart.offsetHeight}px`);
  const excess = (zoom) => {
    page.style.setProperty("--fit", zoom);
    return overflow();
  };
  const least = leastZoom();
  const most = Math.max(least, from ?? (main().offsetWidth - 64) / NARROWEST);
  const over = excess(most);
  if (over <= 0 || most === least) return most;
  // The search starts where a straight line would have it fit.
  const spare = Math.max(0, -excess(least));
  let zoom = least + (0.98 * (most - least) * spare) / (spare + over);
  while (excess(zoom) > 0 && zoom > least) zoom = Math.max(least, zoom - 0.03);
  return zoom;
}

// Each try of a zoom would style a tensor's thousands of cells anew. Its rows are as tall without them.
function withoutCells(measure) {
  const rows = drawnViews().flatMap((view) => [...view.querySelectorAll(".tensor .row")]);
  for (const row of rows) row.style.contentVisibility = "hidden";
  const found = measure();
  for (const row of rows) row.style.contentVisibility = "";
  return found;
}

// While the picture stays the same it may shrink but never grow, or it would pulse as it plays.
function keepFitted() {
  let [zoom, shown, drawings] = [null, null, 0];
  const count = () => (drawings += 1); // a picture can arrive after the words above it
  const refit = () => {
    if (page.dataset.presenter !== "picture" || (zoom && isRunning())) return;
    const texts = all('h1, .e2d-takeaway, [role="tab"][aria-selected="true"], .st-key-lesson_card, .st-key-banner').map((node) => node.textContent);
    const now = [innerWidth, innerHeight, all("[data-stale=true]").length, all(".js-plotly-plot").length, drawnViews().length, drawings, texts].join();
    if (now !== shown) zoom = withoutCells(() => fit(null));
    else if (zoom > leastZoom() && overflow() > 0) zoom = withoutCells(() => fit(zoom));
    shown = now;
  };
  const timer = setInterval(refit, 250);
  document.addEventListener("viewdrawn", count);
  refit();
  return () => {
    clearInterval(timer);
    document.removeEventListener("viewdrawn", count);
  };
}
