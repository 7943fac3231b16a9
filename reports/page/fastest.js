// Who is fastest at what, and by how much over a baseline.

const PODIUM_PLACES = 3;
const MOST_UNFOLDED = 12;

const timingAt = (workload, label, n) =>
  workload.timings.find((timing) => timing.label === label && timing.n === n);
const isTimed = (timing) => timing !== undefined && !("error" in timing);

/** "✕ wrong", "✕ crash" or "✕ timeout". */
const errorWord = (timing) => `${SIGNS.failed} ${timing.error.match(/^(\w+):/)?.[1] ?? "error"}`;

/** An implementation keeps its colour and its mark in every chart. */
const seriesNames = unique([
  ...report.machines.flatMap((machine) => machine.labels),
  ...report.machines
    .flatMap((machine) => machine.workloads)
    .flatMap((workload) => workload.timings.map((timing) => timing.label)),
]);

function seriesColour(label) {
  const colours = theme("series").split(/\s+/);
  return colours[seriesNames.indexOf(label) % colours.length];
}

/** [kind, words] for one label against another at the workload's size, if both have a time. */
const standing = (workload, label, other) =>
  workload.standings[workload.ranking.indexOf(label)]?.[workload.ranking.indexOf(other)];

const contests = (machine) => machine.workloads.filter((workload) => !workload.isRoof);

function podiumPlace(timing, isAhead, fullRate) {
  const [bar, roof] = [el("div"), el("i", { title: "the roof" })];
  bar.style.width = `${(100 * timing.rate) / fullRate}%`;
  bar.style.background = seriesColour(timing.label);
  roof.style.left = `${(100 * timing.roof) / fullRate}%`;
  return [
    el(
      isAhead ? "div.place.first" : "div.place",
      el("span", { title: timing.label }, timing.label),
      el(
        "span",
        gigabytes(timing.rate),
        timing.roof && el("small", ` · ${percent(timing.rate / timing.roof)}`),
      ),
    ),
    el("div.meter", bar, timing.roof && roof),
  ];
}

function podium(workload, anchor) {
  const timed = workload.ranking
    .map((label) => timingAt(workload, label, workload.n))
    .filter(isTimed);
  const shown = timed.slice(0, PODIUM_PLACES);
  const fullRate = Math.max(...shown.flatMap((timing) => [timing.rate, timing.roof]));
  const [first, second] = timed;
  const [kind, words] = second ? standing(workload, second.label, first.label) : [];
  const isOpen = first?.noisy || kind === "noisy" || kind === "unsettled";
  const isAhead = ({ label }) => !isOpen && standing(workload, label, first.label)[0] === "level";
  const outcome =
    first?.noisy || kind === "noisy" ? "too noisy to rank" : second && `${second.label} is ${words}`;
  return el(
    "div.card",
    el("h4", el("a", { href: `#${anchor}` }, breakable(workload.name))),
    shown.map((timing) => podiumPlace(timing, isAhead(timing), fullRate)),
    el("p.muted", `n = ${size(workload.n)}`, outcome && `: ${outcome}`),
    untimedNotes(workload),
  );
}

const workloadAnchor = (machine, workload) =>
  `workload-${report.machines.indexOf(machine)}-${machine.workloads.indexOf(workload)}`;

const hasManySizes = (workload) => workload.timings.some(({ n }) => n !== workload.n);

/** Cards for the main workloads, then a fold with those that vary one, or are only glanced at. */
function workloadCards(machine, selector, makeCard) {
  const all = contests(machine);
  const foldsGlances = all.length > MOST_UNFOLDED && all.some(hasManySizes);
  const isVariant = (workload) =>
    (foldsGlances && !hasManySizes(workload)) ||
    all.some((base) => workload.name.startsWith(`${base.name}.`));
  const variants = all.filter(isVariant);
  return [
    el(selector, all.filter((workload) => !isVariant(workload)).map(makeCard)),
    variants.length &&
      fold(`Other types, shapes and data: ${counted(variants.length, "workload")}`, () =>
        el(selector, variants.map(makeCard)),
      ),
  ];
}

function fastestSection() {
  return (
    report.machines.flatMap(contests).length && [
      el(
        "p.muted",
        "Bytes read and written per second, and their share of the roof. The roof is the " +
          "upright line: the fastest copy on the same device in the same run.",
      ),
      eachTitled(report.machines, (machine) =>
        workloadCards(machine, "div.grid.podiums", (workload) =>
          podium(workload, workloadAnchor(machine, workload)),
        ),
      ),
    ]
  );
}
