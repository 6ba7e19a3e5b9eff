// What a lesson's card needs of the browser: the keyboard's place, and the page's player.

const kept = (window.enc2decLesson ??= { byKey: false }); // it outlives the card, and this script

// A change of page rebuilds the card, which would send the keyboard back to the top of the sidebar.
function keepFocus(signal) {
  const on = (event, act) => addEventListener(event, act, { capture: true, signal });
  const inCard = ({ target }) => Boolean(target.closest?.(".st-key-lesson_card"));
  on("keydown", (event) => (kept.byKey = inCard(event)));
  on("focusin", (event) => (kept.byKey &&= inCard(event)));
  on("pointerdown", () => (kept.byKey = false));

  // The buttons may be drawn a little after this runs, and one that was pressed may go later still.
  poll(signal, () => {
    if (kept.byKey && document.activeElement === document.body) document.querySelector(".st-key-lesson_next button")?.focus();
  });
}

const players = () => views().filter((view) => view.step);
const stepsTaken = (view) => view.kept.step - (view.kept.start ?? 0);
const atItsEnd = (view) => view.kept.step === Number(view.querySelector(".player input").max);

// No step of a player reaches Python, so this reports once, when there have been enough.
function watchPlayer(signal, steps, report) {
  let told = false;
  poll(signal, () => {
    if (told || isRunning()) return;
    told = players().some((view) => stepsTaken(view) >= steps || atItsEnd(view));
    if (told) report();
  });
}

function poll(signal, act) {
  const timer = setInterval(act, 100);
  signal.addEventListener("abort", () => clearInterval(timer));
}

// `move` counts the visitor's moves in lessons. `awaited` is how many steps of a player the task needs.
export default function card({ parentElement, data, setTriggerValue }) {
  const { move, awaited } = JSON.parse(new TextDecoder().decode(data));
  parentElement.stop?.abort();
  const stop = (parentElement.stop = new AbortController());
  keepFocus(stop.signal);
  if (kept.move !== move) for (const view of players()) view.step(-stepsTaken(view));
  kept.move = move;
  if (awaited) watchPlayer(stop.signal, awaited, () => setTriggerValue("played", true));
  return () => parentElement.stop.abort();
}
