// Who is fastest at what, and by how much over a baseline.

const PODIUM_PLACES = 3;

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

function podiumPlace(timing, isFirst, fullRate) {
  const bar = el("div");
  bar.style.width = `${(100 * timing.rate) / fullRate}%`;
  bar.style.background = seriesColour(timing.label);
  return [
    el(
      isFirst ? "div.place.first" : "div.place",
      el("span", { title: timing.label }, timing.label),
      el(
        "span",
        gigabytes(timing.rate),
        timing.roof && el("small", ` · ${percent(timing.rate / timing.roof)}`),
      ),
    ),
    el("div.meter", bar),
  ];
}

function podium(workload, anchor) {
  const timed = workload.ranking
    .map((label) => timingAt(workload, label, workload.n))
    .filter(isTimed);
  const shown = timed.slice(0, PODIUM_PLACES);
  const fullRate = Math.max(...shown.flatMap((timing) => [timing.rate, timing.roof]));
  const [first, second] = timed;
  return el(
    "div.card",
    el("h4", el("a", { href: `#${anchor}` }, workload.name)),
    shown.map((timing, i) => podiumPlace(timing, i === 0 || (i === 1 && workload.tied), fullRate)),
    el(
      "p.muted",
      `n = ${size(workload.n)}`,
      second &&
        (workload.tied
          ? ", level within noise"
          : `, ahead by ${figure(second.seconds / first.seconds)}×`),
    ),
    untimedNotes(workload),
  );
}

const workloadAnchor = (machine, workload) =>
  `workload-${report.machines.indexOf(machine)}-${machine.workloads.indexOf(workload)}`;

/** Cards for the plain workloads, then a fold with those that only vary another's data. */
function workloadCards(machine, selector, makeCard) {
  const isVariant = (workload) =>
    machine.workloads.some((base) => workload.name.startsWith(`${base.name}.`));
  const variants = machine.workloads.filter(isVariant);
  return [
    el(selector, machine.workloads.filter((workload) => !isVariant(workload)).map(makeCard)),
    variants.length &&
      fold(`The same with other data: ${counted(variants.length, "workload")}`, () =>
        el(selector, variants.map(makeCard)),
      ),
  ];
}

function fastestSection() {
  return (
    report.machines.length && [
      el(
        "p.muted",
        "Bytes read and written per second, and their share of the roof: the fastest " +
          "copy on the same device in the same run.",
      ),
      eachTitled(report.machines, (machine) =>
        workloadCards(machine, "div.grid.podiums", (workload) =>
          podium(workload, workloadAnchor(machine, workload)),
        ),
      ),
    ]
  );
}

function speedUpCell(timing, base) {
  if (!timing) return el("td.muted", "–");
  if (!isTimed(timing)) return el("td.state.failed.toned", errorWord(timing));
  if (!isTimed(base)) return el("td.muted", "no baseline");
  if (timing === base) return el("td.muted", duration(base.seconds));
  const ratio = base.seconds / timing.seconds;
  const level = Math.abs(Math.log(ratio)) <= (timing.spread + base.spread) / 2;
  const [kind, sign] = level ? ["", "≈"] : ratio > 1 ? [".state.passed.toned", "▲"] : ["", "▽"];
  return el(`td${kind}`, `${sign} ${figure(ratio)}×`);
}

function speedUps(machine) {
  const holder = el("div");
  const show = (baseline) =>
    holder.replaceChildren(
      !machine.labels.includes(baseline)
        ? el("p.muted", `${baseline} was not timed on this machine.`)
        : table(
            ["workload", "n", ...machine.labels],
            machine.workloads.map((workload) => {
              const at = (label) => timingAt(workload, label, workload.n);
              return [
                workload.name,
                size(workload.n),
                ...machine.labels.map((label) => speedUpCell(at(label), at(baseline))),
              ];
            }),
            "figures",
          ),
    );
  const baseline = report.baseline ?? machine.labels[0];
  show(baseline);
  return [choice("Baseline", unique([baseline, ...machine.labels]), baseline, show), holder];
}

function speedUpSection() {
  return (
    (report.baseline || report.machines.some((machine) => machine.labels.length > 1)) && [
      el("p.muted", "▲ faster than the baseline, ▽ slower, ≈ within their spread."),
      eachTitled(report.machines, (machine) => machine.labels.length && speedUps(machine)),
    ]
  );
}
