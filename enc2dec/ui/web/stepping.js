// What the next step is: the page's player, then the lesson, or with no lesson the tabs and pages.

function stepPlayer(by) {
  if (all(".st-key-lesson_reveal").length) return false; // the question is not about this player
  const stepped = views().find((view) => view.step?.(by));
  stepped?.scrollIntoView({ block: "nearest" });
  return Boolean(stepped);
}

function stepOn(by) {
  // Until the last step has arrived, the buttons on the screen are still those of the one before.
  if (isRunning()) return;
  (document.querySelector(".st-key-lesson_card button") ? lessonButton(by) : neighbour(by))?.click();
  document.querySelector(".stMain").scrollTo(0, 0);
}

// The class's vote, so that the reveal can say what is wrong with it.
const vote = (number) => all('.st-key-lesson_answers [type="radio"]')[number - 1]?.click();

function lessonButton(by) {
  const keys = by > 0 ? ["lesson_reveal", "lesson_next"] : ["lesson_back"];
  return keys.flatMap((key) => all(`.st-key-${key} button:enabled`))[0];
}

function neighbour(by) {
  const beside = (nodes, mark) => nodes[nodes.findIndex((node) => node.matches(mark)) + by];
  // Tabs in a column arrange controls. Those of the page itself hold pictures.
  const tabs = all('.stMain [role="tab"]').filter((tab) => !tab.closest(".stColumn"));
  return beside(tabs, '[aria-selected="true"]') ?? beside(all('[data-testid="stSidebarNavLink"]'), "[aria-current]");
}
