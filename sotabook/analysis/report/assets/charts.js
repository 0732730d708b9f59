// Draws a plot with Chart.js, in the colours of the style sheet.
"use strict";

// Shapes tell the lines apart where colours do not.
const SHAPES = ["circle", "rect", "triangle", "rectRot"];
const MONTH_STEPS = [1, 2, 3, 6, 12, 24, 60, 120, 600, 12000];
const BAR_HEIGHT = 24;
const WARNING_MARK = "⚠ ";

function colour(name) {
  return getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();
}

function shortened(text, length) {
  const letters = [...text];
  return letters.length > length ? `${letters.slice(0, length - 1).join("")}…` : text;
}

function titled(text) {
  return { display: true, text: shortened(text, 60) };
}

function valueAxis(metric) {
  const direction = { 1: "higher is better", 0: "direction unknown", "-1": "lower is better" };
  const name = shortened(metric.name, 28);
  return { type: "linear", grace: "2%", title: titled(`${name} (${direction[metric.sign]})`) };
}

/** Chart.js data that leads back to its point, for the tooltip. */
function plotted(points) {
  return points.map((point) => ({ x: point.x, y: point.value, point }));
}

function tooltipLines({ result, text }) {
  const settings = Array.from(result.settings, ([key, value]) => `${key.name}: ${value.text}`);
  const warning = result.flagged && `${WARNING_MARK}See the warning in the table`;
  const lines = [
    `${shortened(result.method, 40)}: ${text}`,
    result.date,
    ...settings.slice(0, 6),
    warning,
  ];
  return lines.filter(Boolean).map((line) => shortened(line, 60));
}

/** A point with a warning gets a ring. */
function markers(points, fill, edge = fill) {
  return {
    data: plotted(points),
    backgroundColor: fill,
    borderColor: edge,
    pointBorderColor: points.map(({ result }) => (result.flagged ? colour("warning") : edge)),
    pointBorderWidth: points.map(({ result }) => (result.flagged ? 3 : 1)),
    pointRadius: 4.5,
    pointHoverRadius: 6.5,
    borderWidth: 2,
  };
}

/** A bar's label in at most `room` pixels: the longer of name and settings gives way first. */
function barLabel({ result, detail }, room, widthOf) {
  const mark = result.flagged ? WARNING_MARK : "";
  for (let length = 60; ; length--) {
    const parts = [result.method, detail].filter(Boolean).map((part) => shortened(part, length));
    const label = mark + parts.join(" · ");
    if (length === 2 || widthOf(label) <= room) return label;
  }
}

function barChart({ bars }, metric) {
  const pen = new OffscreenCanvas(1, 1).getContext("2d");
  pen.font = `${Chart.defaults.font.size}px ${Chart.defaults.font.family}`;
  const widthOf = (text) => pen.measureText(text).width;
  function label(index) {
    return barLabel(bars[index], this.chart.width * 0.42, widthOf);
  }
  // Left alone, Chart.js gives each of two axes a quarter of the width, and cuts off the rest.
  function afterFit(scale) {
    scale.width = Math.max(...scale.ticks.map((tick) => widthOf(tick.label))) + 14;
  }
  const hidden = { display: false };
  const names = { type: "category", offset: true, grid: hidden, border: hidden, afterFit };
  const ticks = { autoSkip: false, color: colour("text") };
  return {
    type: "bar",
    labels: bars.map((_, index) => String(index)),
    datasets: [
      {
        data: bars.map((point, index) => ({ x: point.value, y: String(index), point })),
        backgroundColor: bars.map(({ result }) => colour(result.flagged ? "warning" : "series-0")),
        borderRadius: 2,
      },
    ],
    options: {
      indexAxis: "y",
      scales: {
        x: { ...valueAxis(metric), beginAtZero: true, grace: 0, ticks: { maxRotation: 0 } },
        y: { ...names, ticks: { ...ticks, callback: label } },
        values: {
          ...names,
          axis: "y",
          position: "right",
          ticks: { ...ticks, callback: (index) => shortened(bars[index].text, 16) },
        },
      },
    },
  };
}

function keyAxis(axis, xs) {
  const stops = [...new Set(xs)].sort((a, b) => a - b);
  const isWide = stops[0] > 0 && stops.at(-1) / stops[0] >= 100;
  const details = [axis.unit, isWide && "log scale"].filter(Boolean).join(", ");
  const written = (x) =>
    x.toLocaleString("en", {
      notation: x >= 1e6 ? "compact" : "standard",
      useGrouping: false,
      maximumSignificantDigits: 6,
    });
  return {
    type: isWide ? "logarithmic" : "linear",
    bounds: "data",
    title: titled(details ? `${axis.name} (${details})` : axis.name),
    ticks: { callback: written, maxRotation: 0 },
    afterBuildTicks(scale) {
      if (stops.length <= 8) scale.ticks = stops.map((value) => ({ value }));
    },
  };
}

function lineChart({ lines, axis }, metric) {
  const datasets = lines.flatMap((line, index) => {
    const own = colour(`series-${index}`);
    const pointStyle = SHAPES[index % SHAPES.length];
    const label = shortened(line.method, 32);
    const main = { ...markers(line.points, own), pointStyle, label, showLine: line.joined };
    const rest = { ...markers(line.others, "transparent", own), pointStyle };
    return line.others.length ? [main, rest] : [main];
  });
  const xs = lines.flatMap((line) => line.points.map((point) => point.x));
  const scales = { x: keyAxis(axis, xs), y: valueAxis(metric) };
  return { type: "scatter", datasets, options: { scales } };
}

/** A linear axis in months, with its ticks on the first of a month or year. */
function dateAxis(xs) {
  const first = xs.reduce((a, b) => Math.min(a, b));
  const last = xs.reduce((a, b) => Math.max(a, b));
  const step = MONTH_STEPS.find((months) => (last - first) / months <= 10);
  const min = Math.floor(first / step) * step;
  const max = (Math.floor(last / step) + 1) * step;
  const month = (x) => (step < 12 ? `-${String((x % 12) + 1).padStart(2, "0")}` : "");
  return {
    type: "linear",
    min,
    max,
    title: titled("Result date"),
    ticks: {
      callback: (x) => `${Math.floor(x / 12)}${month(x)}`,
      maxRotation: 0,
      autoSkipPadding: 12,
    },
    afterBuildTicks(scale) {
      scale.ticks = Array.from({ length: (max - min) / step + 1 }, (_, n) => ({
        value: min + n * step,
      }));
    },
  };
}

function timeChart({ records, others }, metric) {
  const datasets = [
    {
      ...markers(records, colour("series-0")),
      label: "Best so far",
      showLine: true,
      stepped: true,
    },
    { ...markers(others, "transparent", colour("muted")), label: "Other results", pointRadius: 3 },
  ].filter(({ data }) => data.length);
  const xs = [...records, ...others].map((point) => point.x);
  return {
    type: "scatter",
    datasets,
    options: { scales: { x: dateAxis(xs), y: valueAxis(metric) } },
  };
}

function drawPlot(figure, plot, metric) {
  const canvas = figure.querySelector("canvas");
  const frame = canvas.parentElement;
  Chart.getChart(canvas)?.destroy();
  figure.querySelector("h2").textContent = plot.title ?? "No chart";
  figure.querySelector(".notes").textContent = plot.notes.join(" ");
  frame.hidden = !plot.kind;
  if (!plot.kind) return;

  frame.style.height = plot.bars ? `${plot.bars.length * BAR_HEIGHT + 60}px` : "";
  canvas.setAttribute("aria-label", `Chart of ${plot.title}. The table below holds its numbers.`);
  Chart.defaults.color = colour("muted");
  Chart.defaults.borderColor = colour("rule");
  Chart.defaults.font.family = getComputedStyle(figure).fontFamily;
  const build = { bars: barChart, lines: lineChart, time: timeChart }[plot.kind];
  const { type, labels, datasets, options } = build(plot, metric);
  const legend = {
    display: !plot.bars,
    onClick: null, // the filters choose what is shown, for the table too
    labels: {
      usePointStyle: true,
      boxHeight: 8,
      color: colour("text"),
      filter: (item) => item.text,
    },
  };
  const tooltip = { callbacks: { title: () => "", label: ({ raw }) => tooltipLines(raw.point) } };
  new Chart(canvas, {
    type,
    data: { labels, datasets },
    options: {
      ...options,
      locale: "en",
      animation: false,
      maintainAspectRatio: false,
      plugins: { legend, tooltip },
    },
  });
}
