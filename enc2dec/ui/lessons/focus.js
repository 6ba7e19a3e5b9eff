// A change of page rebuilds the card, which would send the keyboard back to the top of the sidebar.

const kept = (window.enc2decLesson ??= { byKey: false }); // it outlives the card, and this script

export default function () {
  const stop = new AbortController();
  const on = (event, act) => addEventListener(event, act, { capture: true, signal: stop.signal });
  const inCard = ({ target }) => Boolean(target.closest?.(".st-key-lesson_card"));
  on("keydown", (event) => (kept.byKey = inCard(event)));
  on("focusin", (event) => (kept.byKey &&= inCard(event)));
  on("pointerdown", () => (kept.byKey = false));

  // The buttons may be drawn a little after this runs, and one that was pressed may go later still.
  const timer = setInterval(() => {
    if (!kept.byKey || document.activeElement !== document.body) return;
    document.querySelector(".st-key-lesson_next button")?.focus();
  }, 100);
  return () => {
    clearInterval(timer);
    stop.abort();
  };
}
