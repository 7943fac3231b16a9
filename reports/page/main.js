// The verdict, and the order of the page.

const CAUSES_IN_VERDICT = 5;

function verdict() {
  const { state, headline, notes, tally } = report.verdict;
  const causes = report.runs.flatMap((run, runIndex) =>
    run.causes.map((cause, i) => ({ ...cause, href: `#${causeAnchor(runIndex, i)}` })))
    .filter((cause) => !cause.expected);
  const more = causes.length - CAUSES_IN_VERDICT;
  const items = [
    ...causes.slice(0, CAUSES_IN_VERDICT).map((cause) =>
      [el("a", { href: cause.href }, el("b", `${cause.op} on ${cause.impl}`)), `: ${causeInBrief(cause)}`]),
    ...(more > 0 ? [el("a", { href: "#failures" }, `and ${counted(more, "more cause")}`)] : []),
    ...notes,
  ];
  return el(`header.${state}`, { id: "verdict" },
    el("h1", el("span", SIGNS[state]), headline),
    items.length && el("ul", items.map((item) => el("li", item))),
    el("div.tally", Object.entries(tally).map(([name, n]) =>
      n && el("div", el("b", count(n)), el("small", name)))));
}

function sourcesSection() {
  const card = (kind) => (source) =>
    el("div.card", el("h4", `${kind}: ${source.title}`), facts(source.facts));
  return el("div.grid", report.runs.map(card("Conformance")), report.machines.map(card("Benchmarks")));
}

/** Anchor, name in the menu, heading, and content. A section with no content is left out. */
const SECTIONS = [
  ["fastest", "Fastest", "Who is fastest at what", fastestSection],
  ["matrix", "Matrix", "Conformance", matrixSection],
  ["failures", "Failures", "Failures", failuresSection],
  ["throughput", "Throughput", "Throughput over size", throughputSection],
  ["speed-ups", "Speed-ups", "Speed-ups", speedUpSection],
  ["cliffs", "Cliffs", "Cliffs", cliffsSection],
  ["sources", "Machines", "Machines and files", sourcesSection],
];

function render() {
  const [nav, main] = [document.querySelector("nav"), document.querySelector("main")];
  nav.replaceChildren(el("a", { href: "#verdict" }, "seam"));
  main.replaceChildren(verdict());
  for (const [id, name, heading, makeContent] of SECTIONS) {
    const content = makeContent();
    if (!content) continue;
    nav.append(el("a", { href: `#${id}` }, name));
    main.append(el("section", { id }, el("h2", heading), content));
  }
  drawCharts();
}

/** A link may point at a closed card, or into the fold of data variants. */
function revealTarget() {
  const id = location.hash.slice(1);
  const target = document.getElementById(id);
  if (target instanceof HTMLDetailsElement) target.open = true;
  if (!id.startsWith("workload-") || target?.closest("details:not([open])") === null) return;
  for (const variants of document.querySelectorAll("#throughput > details")) {
    variants.addEventListener("toggle", () => document.getElementById(id)?.scrollIntoView(), { once: true });
    variants.open = true;
  }
}

render();
revealTarget();
addEventListener("hashchange", revealTarget);
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", render);
