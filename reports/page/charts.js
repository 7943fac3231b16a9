// Puts Chart.js charts on the page, in the colours of the current theme.

/** How to configure each canvas's chart. It is a function, since colours follow the theme. */
const chartMakers = new WeakMap();

const theme = (name) => getComputedStyle(document.body).getPropertyValue(`--${name}`).trim();

function chart(description, makeConfig) {
  const canvas = el("canvas", { role: "img", ariaLabel: description });
  chartMakers.set(canvas, makeConfig);
  return el("div.chart", canvas);
}

/** Draws the charts that are new on the page, and forgets those that have left it. */
function drawCharts() {
  Object.values(Chart.instances)
    .filter((old) => !old.canvas.isConnected)
    .forEach((old) => old.destroy());
  Object.assign(Chart.defaults, {
    animation: false,
    maintainAspectRatio: false,
    locale: "en-US",
    color: theme("muted"),
    borderColor: theme("line"),
  });
  Object.assign(Chart.defaults.font, {
    family: getComputedStyle(document.body).fontFamily,
    size: 11,
  });
  Object.assign(Chart.defaults.plugins.legend.labels, { usePointStyle: true, boxHeight: 7 });
  Chart.defaults.plugins.legend.position = "bottom";
  for (const canvas of document.querySelectorAll("canvas")) {
    if (!Chart.getChart(canvas)) new Chart(canvas, chartMakers.get(canvas)());
  }
}

const axisTitle = (text) => ({ display: true, text, padding: 2 });

/** An axis callback that puts ticks at these values, as far as they are in range. */
const ticksAt = (values) => (axis) => {
  axis.ticks = values
    .filter((value) => value >= axis.min && value <= axis.max)
    .map((value) => ({ value }));
};

/** About `most` powers of two, evenly spaced, that cover low to high. */
function powersOfTwo(low, high, most) {
  const [first, last] = [Math.ceil(Math.log2(low)), Math.floor(Math.log2(high))];
  const step = Math.max(1, Math.ceil((last - first) / most));
  const powers = [];
  for (let power = first; power <= last; power += step) powers.push(2 ** power);
  return powers.length ? powers : [low, high];
}
