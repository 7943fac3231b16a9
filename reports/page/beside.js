// The contestants side by side: how each stands to a baseline, and what each supports.

const FASTEST = "the fastest";

const isDeclined = ({ error }) => error.startsWith("unsupported");
const absenceWord = (absent) => (!absent ? "not timed" : isDeclined(absent) ? "declined" : "skipped");

function standingCell(workload, label, baseline) {
  const timing = timingAt(workload, label, workload.n);
  const absent = workload.leftOut.find((each) => each.label === label && each.n === workload.n);
  if (!timing) return el("td.muted", { title: absent?.error ?? "" }, absenceWord(absent));
  if (!isTimed(timing)) return el("td.state.failed.toned", errorWord(timing));
  const [kind, words] = standing(workload, label, baseline) ?? [];
  const time = duration(timing.seconds);
  if (!kind || label === baseline) return el("td", time, timing.noisy && el("small", "noisy"));
  const tone = { faster: ".state.passed.toned", noisy: ".muted", unsettled: ".muted" }[kind] ?? "";
  return el(`td${tone}`, words, el("small", time));
}

function standingsTable(machine, baseline) {
  if (baseline !== FASTEST && !machine.labels.includes(baseline)) {
    return el("p.muted", `${baseline} was not timed on this machine.`);
  }
  return table(
    ["workload", "n", ...machine.labels],
    contests(machine).map((workload) => [
      breakable(workload.name),
      size(workload.n),
      ...machine.labels.map((label) =>
        standingCell(workload, label, baseline === FASTEST ? workload.ranking[0] : baseline),
      ),
    ]),
    "figures.beside",
  );
}

function standings(machine) {
  const holder = el("div");
  const show = (baseline) => holder.replaceChildren(standingsTable(machine, baseline));
  const baseline = report.baseline ?? FASTEST;
  show(baseline);
  return [
    choice("Set each beside", unique([FASTEST, baseline, ...machine.labels]), baseline, show),
    holder,
  ];
}

const hasContest = () => report.machines.some((machine) => machine.labels.length > 1);

function speedUpSection() {
  return (
    (report.baseline || hasContest()) &&
    eachTitled(report.machines, (machine) => machine.labels.length && standings(machine))
  );
}

/** A word for what one label did with a workload, over all its sizes, and the detail. */
function support(workload, label) {
  const own = (list) => list.filter((each) => each.label === label);
  const [timings, absent] = [own(workload.timings), own(workload.leftOut)];
  const wrong = timings.find((timing) => !isTimed(timing));
  if (wrong) return { kind: "state.failed.toned", word: errorWord(wrong) };
  const detail = absent[0]?.error.replace(/^\w+: (declined$)?/, "");
  if (!timings.length) return { kind: "muted", word: absenceWord(absent[0]), detail };
  if (!absent.length) return { kind: "state.passed.toned", word: `${SIGNS.passed} ran` };
  const sizes = absent.map(({ n }) => n).sort((a, b) => a - b);
  return {
    kind: "state.incomplete.toned",
    word: `${timings.length} of ${timings.length + absent.length} sizes`,
    detail: `${absenceWord(absent[0])} ${sizes.length > 1 ? "first " : ""}at ${size(sizes[0])}`,
  };
}

/** Workloads that every contestant ran in full share one row. */
function supportTable(machine) {
  const rows = contests(machine).map((workload) => ({
    name: workload.name,
    cells: machine.labels.map((label) => support(workload, label)),
  }));
  const isFull = ({ cells }) => cells.every(({ kind }) => kind.includes("passed"));
  const [full, partial] = [rows.filter(isFull), rows.filter((row) => !isFull(row))];
  const joined = { ...full[0], name: `${full.length} ${partial.length ? "other " : ""}workloads` };
  return table(
    ["workload", ...machine.labels],
    (full.length > MOST_UNFOLDED ? [...partial, joined] : rows).map(({ name, cells }) => [
      breakable(name),
      ...cells.map(({ kind, word, detail }) => el(`td.${kind}`, word, detail && el("small", detail))),
    ]),
    "support",
  );
}

function supportSection() {
  return (
    hasContest() &&
    eachTitled(report.machines, (machine) => machine.labels.length && supportTable(machine))
  );
}
