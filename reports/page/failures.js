// One card for each cause of failure.

/** The first few cards of a run start open. The rest are drawn when they are opened. */
const OPEN_CAUSES = 8;

function command(text) {
  const line = el("pre", text);
  const onclick = async ({ target }) => {
    getSelection().selectAllChildren(line);
    const copied = await navigator.clipboard?.writeText(text).then(
      () => true,
      () => false,
    );
    target.textContent = copied ? "Copied" : "Selected";
  };
  return el("div.command", line, el("button", { onclick }, "Copy"));
}

const firstLine = (text) => text.split("\n")[0].slice(0, 160);
const causeInBrief = (cause) => cause.pattern || firstLine(cause.message);

function causeDetails(cause) {
  return [
    facts([
      ["Expected because", cause.expected],
      ["Only with", cause.where && el("code", cause.where)],
      ["Smallest case", el("code", cause.case)],
      ["What went wrong", cause.message && el("pre", cause.message)],
      ["Replay", command(cause.replay)],
      ["Saved as", cause.vector && el("code", cause.vector)],
    ]),
    cause.picture ? pictures(cause.picture) : el("p.muted", cause.no_picture),
  ];
}

function causeCard(cause, runIndex, causeIndex) {
  const state = cause.expected ? "expected" : "failed";
  const summary = [
    el("b", el("span.toned", `${SIGNS[state]} `), `${cause.op} on ${cause.impl}`),
    el("span.tag", counted(cause.count, "case")),
    cause.expected && el("span.tag", "expected"),
    cause.flaky && el("span.tag", "flaky: did not repeat"),
    !cause.diagnosed && el("span.tag", "not diagnosed"),
    el("p", causeInBrief(cause)),
  ];
  const selector = `details.cause.${state}`;
  const card =
    causeIndex < OPEN_CAUSES
      ? el(selector, { open: true }, el("summary", summary), causeDetails(cause))
      : fold(summary, () => causeDetails(cause), selector);
  card.id = causeAnchor(runIndex, causeIndex);
  return card;
}

const untimed = (machine) =>
  machine.workloads.flatMap((workload) =>
    workload.timings
      .filter((timing) => !isTimed(timing))
      .map((timing) => ({ ...timing, workload: workload.name })),
  );

function untimedTable(machine) {
  const rows = untimed(machine).map(({ workload, label, n, error }) => [
    workload,
    label,
    size(n),
    el("pre", error),
  ]);
  return rows.length && table(["workload", "implementation", "n", "what went wrong"], rows);
}

function failuresSection() {
  const causes = eachTitled(
    report.runs,
    (run, runIndex) =>
      (run.causes.length || run.causes_left_out) && [
        run.causes.map((cause, i) => causeCard(cause, runIndex, i)),
        run.causes_left_out &&
          el("p", `The results file has ${counted(run.causes_left_out, "more cause")}.`),
      ],
  );
  const benchmarks = eachTitled(report.machines, untimedTable);
  return (
    [...causes, ...benchmarks].some(Boolean) && [
      causes,
      benchmarks.some(Boolean) && [
        el("h3", { id: "untimed" }, "Benchmarks with no time"),
        benchmarks,
      ],
    ]
  );
}
