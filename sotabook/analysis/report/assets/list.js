// The list of benchmarks, the changes and the crawl's health: tables under one search box.
"use strict";

function searchText(row) {
  const cells = Array.from(row.cells, (cell) => cell.textContent);
  return folded(`${cells.join(" ")} ${row.dataset.search ?? ""}`);
}

function startList(form) {
  const sheets = Array.from(document.querySelectorAll(".sheet"), (root) => new Sheet(root));
  const selects = [...form.querySelectorAll("select")];
  const texts = new Map();

  function textOf(row) {
    if (!texts.has(row)) texts.set(row, searchText(row));
    return texts.get(row);
  }

  watchControls(form, () => {
    const query = form.elements.q.value;
    const matches = matcher(query);
    // A select named `source` keeps the rows whose `data-source` holds its value as a word.
    const chosen = selects.filter(({ value }) => value).map(({ name, value }) => ({ name, value }));
    const accepts = (row) =>
      chosen.every(({ name, value }) => row.dataset[name].split(" ").includes(value)) &&
      (!query || matches(textOf(row)));
    for (const sheet of sheets) sheet.filter(accepts);
  });
}

startList(document.querySelector("form"));
