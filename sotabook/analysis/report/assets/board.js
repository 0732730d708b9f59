// A benchmark's page. The table is the only copy of the data: filters and charts read it.
"use strict";

const NOT_RECORDED = "none";
const SIGNS = { descending: 1, ascending: -1 };

function numberOf(cell) {
  return "number" in cell.dataset ? Number(cell.dataset.number) : undefined;
}

/** The metrics by name. `sign` is 1 where higher is better, -1 where lower is, else 0. */
function readMetrics(select, head) {
  const metrics = Array.from(select.options, ({ value, dataset }, index) => {
    const header = head.querySelector(`[data-metric="${index}"]`);
    return {
      name: value,
      header,
      loaded: Boolean(header),
      complete: !("partial" in dataset),
      sign: SIGNS[header?.dataset.first] ?? 0,
    };
  });
  return new Map(metrics.map((metric) => [metric.name, metric]));
}

function readKeys(form) {
  return Array.from(form.querySelectorAll("select[data-title]"), (select) => ({
    select,
    name: select.dataset.title,
    unit: select.dataset.unit,
  }));
}

function readResult(row, columns, keys) {
  const scores = new Map();
  for (const [metric, column] of columns) {
    const cell = row.cells[column];
    scores.set(metric, { cell, value: numberOf(cell), text: cell.textContent });
  }
  const settings = new Map();
  for (const cell of row.querySelectorAll("[data-key]")) {
    const value = { is: cell.dataset.is, text: cell.textContent, number: numberOf(cell) };
    settings.set(keys[cell.dataset.key], value);
  }
  const method = row.querySelector(".name").textContent;
  return {
    row,
    method,
    scores,
    settings,
    search: folded(method),
    date: row.querySelector("time")?.textContent,
    fromOrigin: "origin" in row.dataset,
    flagged: row.classList.contains("flagged"),
  };
}

function filterOf(form, keys) {
  const matches = matcher(form.elements.q.value);
  const originOnly = form.elements.origin?.checked;
  const wanted = keys.map((key) => [key, key.select.value]).filter(([, value]) => value);
  return (result) =>
    matches(result.search) &&
    (result.fromOrigin || !originOnly) &&
    wanted.every(([key, value]) => (result.settings.get(key)?.is ?? NOT_RECORDED) === value);
}

/** Moves the metric's column next to the method and ranks by it; `earlier` goes back in line. */
function switchMetric(sheet, results, metrics, metric, earlier) {
  const following = [...metrics.values()].filter((other) => other.loaded);
  const next = following[following.indexOf(earlier) + 1];
  function move(row, cellOf) {
    if (earlier?.loaded) {
      cellOf(earlier).classList.remove("chosen");
      row.insertBefore(cellOf(earlier), next ? cellOf(next) : null);
    }
    if (metric.loaded) {
      cellOf(metric).classList.add("chosen");
      row.cells[1].after(cellOf(metric));
    }
  }
  move(sheet.head, ({ header }) => header);
  for (const { row, scores } of results) {
    move(row, (which) => scores.get(which).cell);
    row.cells[0].textContent = scores.get(metric)?.cell.dataset.rank ?? "";
  }
  sheet.sort(metric.sign ? metric.header : null, metric.header?.dataset.first);
}

function startBoard(form, figure, sheet) {
  const metrics = readMetrics(form.elements.metric, sheet.head);
  const keys = readKeys(form);
  const loaded = [...metrics.values()].filter((metric) => metric.loaded);
  const columns = loaded.map((metric) => [metric, metric.header.cellIndex]);
  const results = sheet.rows.map((row) => readResult(row, columns, keys));
  let current = loaded.find((metric) => metric.header.classList.contains("chosen"));

  function update() {
    const metric = metrics.get(form.elements.metric.value);
    if (metric !== current) switchMetric(sheet, results, metrics, metric, current);
    current = metric;
    const matching = results.filter(filterOf(form, keys));
    const rows = new Set(matching.map((result) => result.row));
    sheet.filter((row) => rows.has(row));
    const chart = form.elements.chart.value;
    const choice = keys.find((key) => key.select.name === chart) ?? chart;
    drawPlot(figure, plotOf(choice, matching, metric, keys), metric);
  }

  watchControls(form, update);
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", update);
}

startBoard(
  document.querySelector("form"),
  document.querySelector("figure"),
  new Sheet(document.querySelector(".sheet")),
);
