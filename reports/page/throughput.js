// Throughput over size against the roof, and the cliffs in it.

const MARKS = ["circle", "rect", "triangle", "rectRot", "star", "crossRot", "cross"];

const MARGIN = 1.3; // beside the least size and the greatest

const brief = (x) => String(Number(x.toPrecision(2)));

/** What the vertical axis can show, for a timing if it had run at `rate` bytes per second. */
const METRICS = {
  "GB/s": { at: (timing, rate) => rate / 1e9, tick: brief },
  "elements/s": {
    at: (timing, rate) => (timing.items * rate) / timing.rate,
    tick: (y) => perSecond(y, brief),
  },
  "share of the roof": {
    at: (timing, rate) => rate / timing.roof,
    tick: (y) => `${brief(100 * y)}%`,
  },
  time: {
    at: (timing, rate) => (timing.seconds * timing.rate) / rate,
    tick: (y) => duration(y, brief),
  },
};

/** Draws a line through each point, from the first quartile of its repetitions to the third. */
const whiskers = {
  id: "whiskers",
  afterDatasetDraw({ ctx, data, scales }, { index }) {
    const dataset = data.datasets[index];
    ctx.save();
    ctx.strokeStyle = dataset.borderColor;
    ctx.beginPath();
    for (const { x, quartiles } of dataset.data.filter((point) => point.quartiles)) {
      ctx.moveTo(scales.x.getPixelForValue(x), scales.y.getPixelForValue(quartiles[0]));
      ctx.lineTo(scales.x.getPixelForValue(x), scales.y.getPixelForValue(quartiles[1]));
    }
    ctx.stroke();
    ctx.restore();
  },
};

function throughputDatasets(workload, metric) {
  const plottable = (y) => (Number.isFinite(y) && y > 0 ? y : null);
  const contested = workload.timings.filter((timing) => !timing.isRoof);
  const lines = unique(contested.map((timing) => timing.label)).map((label) => ({
    label,
    borderColor: seriesColour(label),
    backgroundColor: seriesColour(label),
    borderWidth: 1.8,
    pointStyle: MARKS[seriesNames.indexOf(label) % MARKS.length],
    pointRadius: 3,
    pointBackgroundColor: ({ raw }) => (raw?.timing.noisy ? theme("card") : seriesColour(label)),
    data: contested
      .filter((timing) => timing.label === label)
      .map((timing) => ({
        x: timing.n,
        y: plottable(metric.at(timing, timing.rate)),
        timing,
        quartiles: timing.quartiles?.map((seconds) =>
          metric.at(timing, (timing.rate * timing.seconds) / seconds),
        ),
      })),
  }));
  // A line needs two points, and a workload may have one size.
  const reach = hasManySizes({ ...workload, timings: contested }) ? [1] : [1 / MARGIN, MARGIN];
  const roofed = contested.filter((timing) => timing.roof).sort((a, b) => a.n - b.n);
  const memories = unique(roofed.map((timing) => timing.memory));
  const roofs = memories.map((memory, i) => ({
    label: memories.length > 1 ? `roof: ${memory.slice(0, 24)}` : "roof",
    borderColor: theme("ink"),
    borderWidth: 1.2,
    borderDash: [7 / (1 + 3 * i), 4],
    pointStyle: "line",
    pointRadius: 0,
    pointHitRadius: 0,
    data: roofed
      .filter((timing) => timing.memory === memory)
      .filter((timing, at, all) => timing.n !== all[at - 1]?.n)
      .flatMap((timing) =>
        reach.map((far) => ({ x: far * timing.n, y: plottable(metric.at(timing, timing.roof)) })),
      ),
  }));
  return [...lines, ...roofs];
}

/** Ticks at 1, 2 and 5 times the powers of ten, or fewer if the axis is long. */
function decadeTicks(axis) {
  const [first, last] = [Math.floor(Math.log10(axis.min)), Math.ceil(Math.log10(axis.max))];
  const steps = last - first > 3 ? [1] : [1, 2, 5];
  const decades = Array.from({ length: last - first + 1 }, (_, i) => 10 ** (first + i));
  ticksAt(decades.flatMap((decade) => steps.map((step) => step * decade)))(axis);
}

function throughputConfig(workload, metricName) {
  const metric = METRICS[metricName];
  const datasets = throughputDatasets(workload, metric);
  const sizes = workload.timings.filter((timing) => !timing.isRoof).map((timing) => timing.n);
  const [low, high] = [Math.min(...sizes), Math.max(...sizes)];
  const heights = datasets
    .flatMap(({ data }) => data.flatMap(({ y, quartiles }) => (y ? [y, ...(quartiles ?? [])] : [])))
    .filter((height) => Number.isFinite(height) && height > 0);
  const label = ({ raw: { timing }, dataset }) =>
    !timing
      ? dataset.label
      : `${timing.label}: ${timingFigures(timing)
          .filter((each) => each !== "–")
          .join(", ")}`;
  return {
    type: "line",
    data: { datasets },
    plugins: [whiskers],
    options: {
      interaction: { mode: "nearest", intersect: false },
      scales: {
        x: {
          type: "logarithmic",
          min: low / MARGIN,
          max: high * MARGIN,
          title: axisTitle(workload.name.includes("@") ? "the extent @" : "elements"),
          afterBuildTicks: ticksAt(powersOfTwo(low, high, 9)),
          ticks: { callback: size, maxRotation: 0, font: { size: 13 } },
        },
        y: {
          type: "logarithmic",
          title: axisTitle(metricName),
          ...(heights.length && {
            min: Math.min(...heights) / 1.6,
            max: Math.max(...heights) * 1.6,
          }),
          afterBuildTicks: decadeTicks,
          ticks: { callback: metric.tick },
        },
      },
      plugins: {
        tooltip: { callbacks: { title: (items) => `n = ${count(items[0].raw.x)}`, label } },
      },
    },
  };
}

function timingFigures(timing) {
  return [
    duration(timing.seconds),
    timing.noisy ? "noisy" : timing.repetitions > 1 ? `±${percent(timing.spread / 2)}` : "–",
    `${perSecond(timing.items)}/s`,
    gigabytes(timing.rate),
    timing.roof ? percent(timing.rate / timing.roof) : "–",
  ];
}

function timingsTable(workload) {
  const transfers = workload.timings.some((timing) => timing.upload || timing.download);
  const headings = [
    "",
    "n",
    "time",
    "spread",
    "elements",
    "bytes",
    "of roof",
    ...(transfers ? ["upload", "download"] : []),
  ];
  const transfer = (seconds) => (seconds ? duration(seconds) : "–");
  const figures = (timing) =>
    isTimed(timing)
      ? [
          ...timingFigures(timing),
          ...(transfers ? [timing.upload, timing.download].map(transfer) : []),
        ]
      : [
          el(
            "td.failed.toned",
            { colSpan: headings.length - 2 },
            `${SIGNS.failed} ${timing.error}`,
          ),
        ];
  const largestFirst = [...workload.timings].sort(
    (a, b) => b.n - a.n || (a.seconds ?? Infinity) - (b.seconds ?? Infinity),
  );
  return table(
    headings,
    largestFirst.map((timing) => [timing.label, size(timing.n), ...figures(timing)]),
    "figures",
  );
}

function untimedNotes(workload) {
  const notes = workload.timings
    .filter((timing) => !isTimed(timing))
    .map((timing) => `${errorWord(timing)}: ${timing.label}`);
  return unique(notes).map((note) => {
    const sizes = notes.filter((each) => each === note).length;
    return el("p.failed.toned", `${note}, at ${counted(sizes, "size")}`);
  });
}

function throughputSection() {
  let metric = Object.keys(METRICS)[0];
  const card = (machine) => (workload) =>
    el(
      "div.card",
      { id: workloadAnchor(machine, workload) },
      el("h4", breakable(workload.name)),
      workload.timings.some(isTimed) &&
        chart(`${workload.name} over size`, () => throughputConfig(workload, metric)),
      untimedNotes(workload),
      fold(el("span.muted", "Every figure"), () => timingsTable(workload)),
    );
  const choose = (chosen) => {
    metric = chosen;
    for (const canvas of document.querySelectorAll("#throughput canvas")) {
      Chart.getChart(canvas).destroy();
    }
    drawCharts();
  };
  return (
    report.machines.length && [
      el(
        "p.muted",
        "Medians. A whisker spans the middle half of the repetitions, and a hollow point is noisy.",
      ),
      choice("Show", Object.keys(METRICS), metric, choose),
      eachTitled(report.machines, (machine) => [
        workloadCards(machine, "div.grid", card(machine)),
        machine.workloads
          .filter((workload) => workload.isRoof)
          .map((copies) => fold("The copies behind the roof", () => timingsTable(copies))),
      ]),
    ]
  );
}

function cliffsSection() {
  const isAllNoisy = ({ workloads }) =>
    workloads.flatMap(({ timings }) => timings.filter(isTimed)).every(({ noisy }) => noisy);
  const end = ({ n, rate }) => `${gigabytes(rate)} at ${size(n)}`;
  return (
    report.machines.length && [
      el("p.muted", "Where a change of size costs more speed than noise or the roof explains."),
      eachTitled(report.machines, (machine) =>
        !machine.cliffs.length
          ? el("p", isAllNoisy(machine) ? "The run is too noisy to show any." : "None found.")
          : table(
              ["workload", "implementation", "from", "to", "slower by"],
              machine.cliffs.map((cliff) => [
                cliff.workload,
                cliff.label,
                end(cliff.fast),
                end(cliff.slow),
                `${figure(cliff.factor)} times`,
              ]),
              "figures",
            ),
      ),
    ]
  );
}
