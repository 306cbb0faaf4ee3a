"use strict";

const table = document.querySelector("#postings");
const rows = [...table.tBodies[0].rows];
const headings = [...table.tHead.rows[0].cells];
const search = document.querySelector("#search");
const shown = document.querySelector("#shown");

// NFKC lets the full-width letters of a Chinese keyboard match ordinary ones.
const folded = (text) => text.normalize("NFKC").toLowerCase();
const texts = new Map(rows.map((row) => [row, folded(row.textContent)]));

function filter() {
  const terms = folded(search.value).split(/[\s,、]+/);
  for (const row of rows) row.hidden = !terms.every((term) => texts.get(row).includes(term));
  const count = rows.filter((row) => !row.hidden).length;
  shown.textContent = shown.dataset.wording.replace("{shown}", count).replace("{total}", rows.length);
  document.querySelector("#no-match").hidden = count > 0;
}

function sort(heading) {
  const isNumeric = "numeric" in heading.dataset;
  const wasAscending = heading.hasAttribute("aria-sort") ? heading.getAttribute("aria-sort") === "ascending" : isNumeric;
  for (const other of headings) other.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", wasAscending ? "descending" : "ascending");

  const compare = isNumeric ? (a, b) => a - b : new Intl.Collator("zh").compare;
  const key = (row) => row.cells[heading.cellIndex].dataset.key ?? row.cells[heading.cellIndex].textContent.trim();
  // Unknown values go last in both directions.
  rows.sort((a, b) => !key(a) - !key(b) || compare(key(a), key(b)) * (wasAscending ? -1 : 1));
  table.tBodies[0].append(...rows);
}

search.hidden = false;
search.addEventListener("input", filter);
for (const heading of headings) heading.addEventListener("click", () => sort(heading));
filter();
