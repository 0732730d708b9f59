// A table that sorts and shows a part of its rows. Only the rows in sight stay in the document,
// so that 20,000 of them cost no layout.
"use strict";

const collator = new Intl.Collator("en", { numeric: true, sensitivity: "base" });

/** What a cell sorts by: its number, else its text, else null. */
function sortKey(cell) {
  if ("number" in cell.dataset) return Number(cell.dataset.number);
  return (cell.querySelector(".name") ?? cell).textContent.trim() || null;
}

/** Numbers come first, then text, then empty cells, in either direction. */
function compareKeys(a, b, sign) {
  const kind = (key) => (key === null ? 2 : Number(typeof key === "string"));
  if (kind(a) !== kind(b) || a === null) return kind(a) - kind(b);
  return sign * (typeof a === "number" ? a - b : collator.compare(a, b));
}

class Sheet {
  #root;
  #body;
  #step;
  #limit;
  #ordered;
  #matching;
  #accepts = () => true;

  constructor(root) {
    const table = root.querySelector("table");
    this.#root = root;
    this.#body = table.tBodies[0];
    this.#step = Number(root.dataset.step);
    this.head = table.tHead.rows[0];
    this.rows = this.#ordered = [...this.#body.rows];
    this.head.addEventListener("click", ({ target }) => {
      const header = target.closest("button")?.closest("th");
      if (header) this.#toggle(header);
    });
    root.querySelector(".show-more").addEventListener("click", () => this.#extend(this.#step));
    root.querySelector(".show-all").addEventListener("click", () => this.#extend(Infinity));
  }

  filter(accepts) {
    this.#accepts = accepts;
    this.#refresh();
  }

  /** Sorts by a column, with ties in the original order. No header restores that order. */
  sort(header, order) {
    for (const cell of this.head.cells) cell.removeAttribute("aria-sort");
    this.#ordered = this.rows;
    if (header) {
      header.setAttribute("aria-sort", order);
      const column = header.cellIndex;
      const sign = order === "ascending" ? 1 : -1;
      this.#ordered = this.rows
        .map((row) => ({ row, key: sortKey(row.cells[column]) }))
        .sort((a, b) => compareKeys(a.key, b.key, sign))
        .map(({ row }) => row);
    }
    this.#refresh();
  }

  #toggle(header) {
    const reversed = { ascending: "descending", descending: "ascending" };
    const current = header.getAttribute("aria-sort");
    this.sort(header, reversed[current] ?? header.dataset.first ?? "ascending");
  }

  #refresh() {
    this.#matching = this.#ordered.filter(this.#accepts);
    this.#limit = this.#step;
    this.#draw();
  }

  #extend(count) {
    const first = this.#matching[this.#limit];
    this.#limit += count;
    this.#draw();
    // The button may be gone now, and the keyboard must not lose its place.
    first.tabIndex = -1;
    first.focus();
  }

  #draw() {
    const shown = this.#matching.slice(0, this.#limit);
    this.#body.replaceChildren();
    for (const row of shown) {
      row.hidden = false;
      this.#body.append(row);
    }
    const matching = this.#matching.length;
    const total = counted(this.rows.length, this.#root.dataset.noun);
    const share = matching < this.rows.length ? `${matching.toLocaleString("en")} of ` : "";
    const cut =
      shown.length < matching ? `; showing the first ${shown.length.toLocaleString("en")}` : "";
    this.#root.querySelector(".count").textContent = share + total + cut;
    this.#root.querySelector(".more").hidden = !cut;
    this.#root.querySelector(".no-match").hidden = matching > 0;
  }
}
