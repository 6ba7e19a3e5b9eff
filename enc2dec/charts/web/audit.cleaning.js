// The whole corpus as one bar, then what each rule did. A rule opens its pairs, before and after.

function drawCleaning(root, { totals, rules, idle, all }, emit) {
  const styles = ["sound", "repaired", "rejected"];
  const names = ["kept as they are", "repaired", "rejected"];
  const part = (style, count) => count > 0 && el(`i.swatch.${style}`, { style: `flex-grow: ${count}` });
  const most = Math.max(...rules.map((rule) => rule.changed + rule.rejected));
  const figure = (count) => el(count ? "b.count" : "span.count.muted", {}, count ? number(count) : "–");
  const summary = (rule) => [
    el(".what", {}, el("b", {}, rule.name), el("span.kind.muted", {}, rule.kind), rule.heuristic && el("span.tag", {}, "heuristic"), el(".muted.message", {}, rule.description)),
    el(".stack", { style: `width: ${(100 * (rule.changed + rule.rejected)) / most}%` }, part("repaired", rule.changed), part("rejected", rule.rejected)),
    [rule.changed, rule.rejected, rule.only].map(figure),
  ];
  const row = (rule) => drawer(root, rule.name, "rule", summary(rule), () => pairList(rule.pairs, rule.count, emit));
  const alone = el("span.count", { "data-tip": "Rejected by this rule and no other" }, "Alone");
  const titles = [el("span", {}, "Click a rule for before and after"), el("span"), ["Repaired", "Rejected"].map((title) => el("span.count", {}, title)), alone];
  root.append(el("", {},
    el(".stack.whole", {}, totals.map((count, at) => part(styles[at], count))),
    key(...totals.map((count, at) => [styles[at], [el("b", {}, number(count)), ` ${names[at]}`]])),
    rules.length > 0 && el(".rule.titles", {}, titles),
    rules.map(row),
    rules.length > 1 && drawer(root, "all", "rule.all", [el(".what", {}, el("b", {}, "all rules")), el("span"), totals.slice(1).map(figure)], () => pairList(all, totals[1] + totals[2], emit)),
    idle.length > 0 && el("p.muted", {}, `Nothing to do for ${idle.join(", ")}.`)));
}
