// The verdict, and the order of the page.

const CAUSES_IN_VERDICT = 5;

/** The first few causes that nobody expected, each a link to its card. */
function causesInBrief() {
  const items = report.runs
    .flatMap((run, runIndex) =>
      run.causes.map(
        (cause, i) =>
          !cause.expected &&
          el(
            "li",
            el(
              "a",
              { href: `#${causeAnchor(runIndex, i)}` },
              el("b", `${cause.op} on ${cause.impl}`),
            ),
            `: ${causeInBrief(cause)}`,
          ),
      ),
    )
    .filter(Boolean);
  const more = items.length > CAUSES_IN_VERDICT && el("a", { href: "#failures" }, "and more");
  return [...items.slice(0, CAUSES_IN_VERDICT), more && el("li", more)];
}

function untimedInBrief() {
  const names = unique(
    report.machines.flatMap(untimed).map(({ workload, label }) => `${workload} on ${label}`),
  );
  return (
    names.length &&
    el(
      "li",
      el("a", { href: "#untimed" }, el("b", "Benchmarks with no time")),
      `: ${names.slice(0, CAUSES_IN_VERDICT).join(", ")}`,
      names[CAUSES_IN_VERDICT] && ", and more",
    )
  );
}

/** Which implementation to use, then the sentences that qualify it. */
function advice(machine) {
  const [answer, ...details] = machine.advice.map((sentence) =>
    sentence.replace(/(?<= at )2\^(\d+)/g, (_, power) => size(2 ** power)),
  );
  return (
    answer &&
    el(
      "div.advice",
      el("p", answer),
      report.machines.length > 1 && el("small", `On ${machine.title}`),
      el(
        "ul",
        details.map((detail) => el("li", detail)),
      ),
    )
  );
}

function verdict() {
  const { state, headline, notes, totals } = report.verdict;
  return el(
    `header.${state}`,
    { id: "verdict" },
    report.machines.map(advice),
    el("h1", el("span", SIGNS[state]), headline),
    el(
      "ul",
      causesInBrief(),
      untimedInBrief(),
      notes.map((note) => el("li", note)),
    ),
    el(
      "div.totals",
      Object.entries(totals).map(
        ([name, n]) => n && el("div", el("b", count(n)), el("small", name)),
      ),
    ),
  );
}

function sourcesSection() {
  const card = (kind) => (source) =>
    el("div.card", el("h4", `${kind}: ${source.title}`), facts(source.facts));
  return el(
    "div.grid",
    report.runs.map(card("Conformance")),
    report.machines.map(card("Benchmarks")),
  );
}

/** Anchor, name in the menu, heading, and content. A section with no content is left out. */
const SECTIONS = [
  ["fastest", "Fastest", "Who is fastest at what", fastestSection],
  ["matrix", "Matrix", "Conformance", matrixSection],
  ["failures", "Failures", "Failures", failuresSection],
  ["speed-ups", "Side by side", "Side by side", speedUpSection],
  ["support", "Support", "What each supports", supportSection],
  ["throughput", "Throughput", "Throughput over size", throughputSection],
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
    variants.addEventListener("toggle", () => document.getElementById(id)?.scrollIntoView(), {
      once: true,
    });
    variants.open = true;
  }
}

render();
revealTarget();
addEventListener("hashchange", revealTarget);
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", render);
