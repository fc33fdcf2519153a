// Search, filters and sorting for a ranking. The table is complete without them.
"use strict";

const table = document.querySelector("table.ranking");
const filters = document.querySelector("form.filters");

/** Put a name in one case, one width and one kind of kana. */
function folded(text) {
  const asKatakana = (kana) => String.fromCharCode(kana.charCodeAt(0) + 0x60);
  return text.normalize("NFKC").toLowerCase().replace(/[ぁ-ゖ]/g, asKatakana).replace(/\s/g, "");
}

function nameOf(row) {
  return (row.foldedName ??= folded(row.querySelector("bdi").textContent));
}

/** Read a cell's first figure, or its date. An empty cell has none. */
function figureOf(cell) {
  const text = (cell.querySelector("b") ?? cell).textContent;
  return /^\d{4}-\d\d-\d\d$/.test(text) ? Date.parse(text) : parseFloat(text);
}

/** Fetch the rows of the pages at some addresses, which are set apart by spaces. */
async function rowsAt(addresses) {
  const rowsOf = async (address) => {
    const html = await (await fetch(address)).text();
    return [...new DOMParser().parseFromString(html, "text/html").querySelectorAll("tbody tr")];
  };
  return (await Promise.all(addresses.split(" ").filter(Boolean).map(rowsOf))).flat();
}

let otherPages;

/** Bring in a long ranking's other pages, once, so that a search covers everyone. */
function withOtherPages() {
  otherPages ??= Promise.all([rowsAt(table.dataset.preceding), rowsAt(table.dataset.further)]).then(
    ([preceding, further]) => {
      table.tBodies[0].prepend(...preceding);
      table.tBodies[0].append(...further);
      document.querySelector(".pager")?.remove();
    },
    () => {}, // A page that was opened from disk cannot fetch others.
  );
  return otherPages;
}

async function filter() {
  await withOtherPages();
  const chosen = new FormData(filters);
  const [name, country] = [folded(chosen.get("name")), chosen.get("country")];
  const rows = [...table.tBodies[0].rows];
  for (const row of rows) {
    row.hidden =
      !nameOf(row).includes(name) ||
      Boolean(country && row.dataset.country !== country) ||
      (chosen.has("active") && row.classList.contains("idle"));
  }
  document.getElementById("none").hidden = rows.some((row) => !row.hidden);
}

/** Sort by a column: its usual way, or with `mayReverse` the other way if it is sorted already. */
async function sortBy(heading, mayReverse) {
  await withOtherPages();
  const before = mayReverse && heading.getAttribute("aria-sort");
  const ascending = before ? before === "descending" : heading.dataset.sort !== "down";
  const sign = ascending ? 1 : -1;
  const byName = heading.dataset.sort === "name";
  const keyed = [...table.tBodies[0].rows].map((row) => ({
    row,
    key: byName ? nameOf(row) : figureOf(row.cells[heading.cellIndex]),
  }));
  // Those with no figure go last either way.
  const byFigure = (a, b) => isNaN(a.key) - isNaN(b.key) || sign * (a.key - b.key) || 0;
  keyed.sort(byName ? (a, b) => sign * a.key.localeCompare(b.key) : byFigure);
  const sorted = document.createDocumentFragment();
  keyed.forEach(({ row }) => sorted.append(row));
  table.tBodies[0].append(sorted);
  table.querySelector("[aria-sort]")?.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", ascending ? "ascending" : "descending");
}

if (table) {
  filters.hidden = false;
  filters.addEventListener("input", filter);
  // A phone has no room for some columns, nor so for their headings.
  filters.elements.order?.addEventListener("change", (event) =>
    sortBy(document.getElementById(event.target.value), false),
  );
  filters.addEventListener("submit", (event) => event.preventDefault());
  for (const heading of table.querySelectorAll("[data-sort]")) {
    const button = document.createElement("button");
    button.append(...heading.childNodes);
    button.addEventListener("click", () => sortBy(heading, true));
    heading.append(button);
  }
}
