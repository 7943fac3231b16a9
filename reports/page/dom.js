// Builds elements and words numbers. Text from files only ever becomes a text node, never markup.

const report = JSON.parse(document.getElementById("report").textContent);

const SIGNS = { passed: "✓", failed: "✕", expected: "◆", incomplete: "▲", unchecked: "○" };

/** el("td.state", {colSpan: 2}, "text", [more]). Children that are null, false or "" are left out. */
function el(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const node = document.createElement(tag);
  node.classList.add(...classes);
  if (children[0]?.constructor === Object) Object.assign(node, children.shift());
  node.append(...children.flat(Infinity).filter(Boolean));
  return node;
}

/** Rows are lists of cells, or of what a cell holds. The first of a row is its heading. */
function table(headings, rows, kind = "plain") {
  const cell = (content, i) =>
    content instanceof HTMLTableCellElement ? content : el(i ? "td" : "th", content);
  return el(
    "div.scroll",
    { tabIndex: 0 },
    el(
      `table.${kind}`,
      el(
        "thead",
        el(
          "tr",
          headings.map((heading) => el("th", heading)),
        ),
      ),
      el(
        "tbody",
        rows.map((row) => el("tr", row.map(cell))),
      ),
    ),
  );
}

/** A list of [name, value] pairs, without those that have no value. */
function facts(pairs) {
  return el(
    "dl",
    pairs.filter(([, value]) => value).map(([name, value]) => [el("dt", name), el("dd", value)]),
  );
}

/** A fold whose content is made when it is first opened. */
function fold(summary, makeContent, selector = "details") {
  const details = el(selector, el("summary", summary));
  details.addEventListener(
    "toggle",
    () => {
      details.append(el("div", makeContent()));
      drawCharts();
    },
    { once: true },
  );
  return details;
}

function choice(caption, options, selected, onChoose) {
  const onchange = (event) => onChoose(options[event.target.selectedIndex]);
  return el(
    "label.muted",
    `${caption} `,
    el(
      "select",
      { onchange },
      options.map((option) => el("option", { selected: option === selected }, option)),
    ),
  );
}

/** One block for each run or machine, under its title if there are several. */
function eachTitled(groups, render) {
  return groups.map((group, i) => {
    const content = render(group, i);
    return content && [groups.length > 1 && el("h3", group.title), content];
  });
}

/** A long name that breaks after its punctuation, and not within a word. */
const breakable = (name) => name.split(/(?<=[.:,])/).map((part) => [part, el("wbr")]);

const unique = (values) => [...new Set(values)];
const count = (n) => n.toLocaleString("en-US");
const counted = (n, noun) => `${count(n)} ${noun}${n === 1 ? "" : "s"}`;
const figure = (x) => (x >= 99.95 ? count(Math.round(x)) : x.toPrecision(3));
const percent = (x) => `${x < 0.0995 ? Number((100 * x).toPrecision(2)) : Math.round(100 * x)}%`;
const gigabytes = (rate) => `${figure(rate / 1e9)} GB/s`;

/** Divides by 1000 until the value fits one of the units. */
function scaled(value, units, print = figure) {
  const step = Math.max(0, Math.min(units.length - 1, Math.floor(Math.log10(value) / 3 + 1e-9)));
  return `${print(value / 1000 ** step)} ${units[step]}`.trim();
}
const duration = (seconds, print) => scaled(seconds * 1e9, ["ns", "µs", "ms", "s"], print);
const perSecond = (rate, print) => scaled(rate, ["", "k", "M", "G", "T"], print);

/** 1,000; 2²⁰; 2²⁰+1. */
function size(n) {
  const power = Math.round(Math.log2(n));
  const offset = n - 2 ** power;
  if (n < 1000 || Math.abs(offset) >= 10) return count(n);
  const raised = [...String(power)].map((digit) => "⁰¹²³⁴⁵⁶⁷⁸⁹"[digit]).join("");
  return `2${raised}${offset ? (offset > 0 ? "+" : "−") + Math.abs(offset) : ""}`;
}
