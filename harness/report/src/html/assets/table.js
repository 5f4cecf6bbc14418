// Sorts and filters the table of students.

const table = /** @type {HTMLTableElement} */ (document.querySelector(".students"));
const filters = /** @type {HTMLElement} */ (document.querySelector(".filters"));
const search = /** @type {HTMLInputElement} */ (filters.querySelector("input"));
const menu = /** @type {HTMLSelectElement} */ (filters.querySelector("select"));
const count = /** @type {HTMLOutputElement} */ (filters.querySelector("output"));
const headers = [...table.rows[0].cells];
const rows = [...table.tBodies[0].rows];
const collator = new Intl.Collator(undefined, { numeric: true });

/** Converts text to lower case and removes accents. @param {string | null} text */
function normalize(text) {
  return (text ?? "").normalize("NFD").replace(/\p{M}/gu, "").toLowerCase().trim();
}

function filter() {
  const wanted = normalize(search.value);
  for (const row of rows) {
    const tagged = !menu.value || (row.dataset.tags ?? "").split(" ").includes(menu.value);
    row.hidden = !tagged || !normalize(row.cells[0].textContent).includes(wanted);
  }
  count.value = `${rows.filter((row) => !row.hidden).length} of ${rows.length}`;
}

/** Sorts numbers by their value, and puts them before words such as "review". @param {string} a @param {string} b */
function compare(a, b) {
  const [x, y] = [a, b].map((text) => (/^\d+(\.\d+)?$/.test(text) ? Number(text) : Infinity));
  return x === y ? collator.compare(a, b) : x - y;
}

/** @param {HTMLTableCellElement} header */
function sortBy(header) {
  const sign = header.ariaSort === "ascending" ? -1 : 1;
  for (const other of headers) other.ariaSort = null;
  header.ariaSort = sign > 0 ? "ascending" : "descending";
  const keyed = rows.map((row) => ({ row, key: row.cells[header.cellIndex].textContent ?? "" }));
  keyed.sort((a, b) => sign * compare(a.key, b.key));
  table.tBodies[0].replaceChildren(...keyed.map(({ row }) => row));
}

for (const header of headers) header.addEventListener("click", () => sortBy(header));
filters.addEventListener("input", filter);
// The browser restores the fields when the user comes back from a student's page.
addEventListener("pageshow", filter);
filters.hidden = false;
