// The matrix of implementations by operations, and why cases did not run.

const causeAnchor = (runIndex, causeIndex) => `cause-${runIndex}-${causeIndex}`;

function matrixCell(run, runIndex, impl, op) {
  const cell = run.cells.find((each) => each.impl === impl && each.op === op);
  if (!cell) return el("td.state.unchecked.muted", "no cases");
  const { passed, failed, expected, flaky, unsupported, skipped } = cell.totals;
  const [state, words] = failed
    ? ["failed", `${count(failed)} failed`]
    : expected
      ? ["expected", `${count(expected)} expected`]
      : passed
        ? [run.complete ? "passed" : "incomplete", `${count(passed)} passed`]
        : ["unchecked", "none ran"];
  const cause = run.causes.findIndex((each) => each.impl === impl && each.op === op);
  const link = cause < 0 ? {} : { href: `#${causeAnchor(runIndex, cause)}` };
  const rest = {
    flaky,
    expected: failed && expected,
    passed: (failed || expected) && passed,
    unsupported,
    skipped,
  };
  return el(
    `td.state.${state}`,
    el("a.toned", link, `${SIGNS[state]} ${words}`),
    Object.entries(rest).map(([name, n]) => n && el("small", `${count(n)} ${name}`)),
  );
}

function reasonsTable(cells) {
  return table(
    ["implementation", "operation", "status", "cases", "reason"],
    cells.flatMap((cell) =>
      cell.reasons.map((reason) => [
        cell.impl,
        cell.op,
        reason.status,
        count(reason.count),
        reason.text || "none given",
      ]),
    ),
  );
}

function coverageTable(cells) {
  return table(
    ["implementation", "operation", "passes", "types, ranks and extents"],
    cells
      .filter((cell) => cell.covered)
      .map((cell) => [cell.impl, cell.op, count(cell.totals.passed), cell.covered]),
  );
}

function matrix(run, runIndex) {
  const headings = run.impls.map((impl) => [impl.name, impl.simulator && el("small", "simulator")]);
  const rows = unique(run.cells.map((cell) => cell.op)).map((op) => [
    op,
    ...run.impls.map((impl) => matrixCell(run, runIndex, impl.name, op)),
  ]);
  const notRun = run.totals.unsupported + run.totals.skipped;
  return [
    !run.complete &&
      el(
        "p.incomplete.toned",
        `${SIGNS.incomplete} This run is incomplete. Cases that it did not reach may fail.`,
      ),
    rows.length && table(["operation", ...headings], rows, "matrix"),
    run.absent.map((impl) =>
      el("p.muted", `${SIGNS.unchecked} `, el("b", impl.name), ` was not checked: ${impl.reason}`),
    ),
    run.totals.passed && fold("What the passes covered", () => coverageTable(run.cells)),
    notRun && fold(`Why ${counted(notRun, "case")} did not run`, () => reasonsTable(run.cells)),
  ];
}

function matrixSection() {
  return report.runs.length && eachTitled(report.runs, matrix);
}
