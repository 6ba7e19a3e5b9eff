// Streamlit draws and removes elements as it likes, so this watches for pictures to fit out.

function fitOut() {
  // Streamlit's list of pages has its items inside other elements, which no list may.
  for (const node of all('[data-testid="stSidebarNav"] :is(ul, li)')) node.role = "none";
  for (const box of all(".stElementContainer")) {
    const figure = box.querySelector(".stPlotlyChart");
    const plot = () => box.querySelector(".js-plotly-plot");
    const view = () => viewIn(box);
    const picture = {
      image: () => (plot() ? plotImage(plot()) : viewImage(view())),
      rows: () => (plot() ? plotRows(plot()) : view().tabulate()),
    };
    const drawn = figure ?? view();
    if (drawn) addDownloads(box, drawn.ariaLabel, picture);
    else box.querySelector(":scope > .e2d-download")?.remove();
    if (figure?.tabIndex < 0) linkPlotKeys(figure);
  }
}

export default function watch() {
  let frame = null;
  const soon = () => (frame ??= requestAnimationFrame(() => ((frame = null), fitOut())));
  const observer = new MutationObserver(soon);
  observer.observe(document.body, { childList: true, subtree: true });
  document.addEventListener("viewdrawn", soon); // an observer cannot see into a shadow root
  soon();
  return () => {
    observer.disconnect();
    document.removeEventListener("viewdrawn", soon);
  };
}
