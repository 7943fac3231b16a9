// Pictures of pass and fail over size. Failures differ from passes by place or by shape too.

/** Bars are [from, to, passed, failed]. Failures rise above the line, and passes hang below it. */
function stripConfig(strip, label) {
  const shares = (column, sign) =>
    strip.bars.map((bar) => (bar[column] ? (sign * bar[column]) / (bar[2] + bar[3]) : null));
  const dataset = (name, data, colour) => ({
    label: name,
    data,
    backgroundColor: theme(colour),
    minBarLength: 6,
    grouped: false,
    categoryPercentage: 1,
    barPercentage: 0.8,
    maxBarThickness: 24,
  });
  const barOf = (item) => strip.bars[item.dataIndex];
  const span = ([from, to]) => (from === to ? count(from) : `${count(from)} to ${count(to)}`);
  const first = strip.bars.findIndex((bar) => bar[3]);
  return {
    type: "bar",
    data: {
      labels: strip.bars.map(([from]) => label(from)),
      datasets: [dataset("failed", shares(3, 1), "fail"), dataset("passed", shares(2, -1), "pass")],
    },
    options: {
      interaction: { mode: "index", intersect: false },
      scales: {
        x: {
          title: axisTitle(strip.measure),
          grid: { drawOnChartArea: false, offset: false },
          ticks: { maxRotation: 0, autoSkip: false },
          // One tick falls on the first failure.
          afterBuildTicks(axis) {
            const step = Math.ceil(strip.bars.length / Math.max(2, axis.chart.width / 80));
            axis.ticks = axis.ticks.filter((tick) => (tick.value - first) % step === 0);
          },
        },
        y: {
          min: -1,
          max: 1,
          afterBuildTicks: ticksAt([-0.5, 0, 0.5]),
          ticks: { callback: (value) => (value > 0 ? "✕ fail" : value < 0 ? "✓ pass" : "") },
          grid: { color: ({ tick }) => (tick?.value === 0 ? theme("muted") : "transparent") },
        },
      },
      plugins: {
        legend: { display: false },
        tooltip: {
          callbacks: {
            title: (items) => `${strip.measure}: ${span(barOf(items[0]))}`,
            label: (item) => `${count(barOf(item)[3 - item.datasetIndex])} ${item.dataset.label}`,
          },
        },
      },
    },
  };
}

/** Spots are [columns, rows, passed, failed]. */
function mapConfig(map) {
  // A logarithmic axis has no 0, so an empty extent is drawn at one half.
  const place = (extent) => (map.logarithmic ? Math.max(extent, 0.5) : extent);
  const spots = (keep) =>
    map.spots.filter(keep).map((spot) => ({ x: place(spot[0]), y: place(spot[1]), spot }));
  const axis = (title, column) => {
    const max = Math.max(...map.spots.map((spot) => spot[column]), 2);
    if (!map.logarithmic)
      return { title: axisTitle(title), min: 0, suggestedMax: max, ticks: { precision: 0 } };
    return {
      type: "logarithmic",
      title: axisTitle(title),
      min: 0.5,
      max: max * 1.2,
      afterBuildTicks: ticksAt(powersOfTwo(1, max, 7)),
      ticks: { callback: size, maxRotation: 0 },
    };
  };
  const label = ({
    raw: {
      spot: [columns, rows, passed, failed],
    },
  }) => `${map.logarithmic ? "near " : ""}${rows} × ${columns}: ${failed} failed, ${passed} passed`;
  return {
    type: "scatter",
    data: {
      datasets: [
        {
          label: "fail",
          data: spots((spot) => spot[3]),
          pointStyle: "crossRot",
          pointRadius: 4,
          borderWidth: 1.5,
          borderColor: theme("fail"),
          clip: 6,
        },
        {
          label: "pass",
          data: spots((spot) => !spot[3]),
          pointRadius: 1.8,
          borderWidth: 0,
          backgroundColor: theme("pass"),
          clip: 6,
        },
      ],
    },
    options: {
      scales: { x: axis("columns", 0), y: axis("rows", 1) },
      plugins: { tooltip: { callbacks: { label } } },
    },
  };
}

function pictures(picture) {
  const framed = (kind, caption, makeConfig) =>
    el(`figure.${kind}`, el("figcaption", caption), chart(caption, makeConfig));
  const { close, whole, close_map: closeMap, whole_map: wholeMap } = picture;
  return el(
    "div.grid",
    closeMap && framed("map", "Small shapes, one mark each", () => mapConfig(closeMap)),
    wholeMap && framed("map", "All shapes", () => mapConfig(wholeMap)),
    close &&
      framed("strip", "Around the suite's first failure: a bar for each size it ran", () =>
        stripConfig(close, count),
      ),
    whole &&
      framed("strip", "All sizes: the share of cases that fail and pass", () =>
        stripConfig(whole, size),
      ),
  );
}
