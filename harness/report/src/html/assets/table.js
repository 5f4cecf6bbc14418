// Sorts and filters the table of students, and restores the page when the user comes back to it.

const table = /** @type {HTMLTableElement} */ (document.querySelector(".students"));
const box = /** @type {HTMLElement} */ (table.parentElement);
const filters = /** @type {HTMLElement} */ (document.querySelector(".filters"));
const search = /** @type {HTMLInputElement} */ (filters.querySelector("input"));
const menu = /** @type {HTMLSelectElement} */ (filters.querySelector("select"));
const count = /** @type {HTMLOutputElement} */ (filters.querySelector("output"));
const headers = [...table.rows[0].cells];
const rows = [...table.tBodies[0].rows];
const sections = [...document.querySelectorAll("details")];
const collator = new Intl.Collator(undefined, { numeric: true });

/** The letters that Unicode does not split into a plain letter and an accent. @type {Record<string, string>} */
const PLAIN_LETTERS = { ø: "o", ł: "l", đ: "d", ð: "d", ħ: "h", ı: "i", ß: "ss", æ: "ae", œ: "oe", þ: "th", ς: "σ" };

/** Splits text into lowercase words without accents or apostrophes. @param {string | null} text */
function words(text) {
  const bare = (text ?? "").replace(/['‘’ʻʼ`´]/g, "").normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
  return bare.replace(/./gu, (letter) => PLAIN_LETTERS[letter] ?? letter).match(/[\p{L}\p{N}]+/gu) ?? [];
}

const names = rows.map((row) => words(row.cells[0].textContent).join(" "));

function filter() {
  const wanted = words(search.value);
  rows.forEach((row, index) => {
    const tagged = !menu.value || (row.dataset.tags ?? "").split(" ").includes(menu.value);
    row.hidden = !tagged || !wanted.every((word) => names[index].includes(word));
  });
  count.value = `${rows.filter((row) => !row.hidden).length} of ${rows.length}`;
}

/** In both directions, numbers come first, then words such as "review", then empty cells. @param {string} text */
function kindOf(text) {
  return /^-?\d+(\.\d+)?$/.test(text) ? 0 : text ? 1 : 2;
}

/** @param {number} column @param {string} direction */
function sortBy(column, direction) {
  const sign = direction === "ascending" ? 1 : -1;
  headers.forEach((header, index) => (header.ariaSort = index === column ? direction : null));
  const keyed = rows.map((row) => {
    const text = row.cells[column].textContent ?? "";
    return { row, text, kind: kindOf(text) };
  });
  keyed.sort((a, b) => a.kind - b.kind || sign * (a.kind ? collator.compare(a.text, b.text) : +a.text - +b.text));
  table.tBodies[0].replaceChildren(...keyed.map(({ row }) => row));
}

/** A page that was opened from disk is loaded again on Back, so its state is kept in the history. */
function save() {
  const column = headers.findIndex((header) => header.ariaSort);
  const open = sections.map((section) => section.open);
  const { scrollTop, scrollLeft } = box;
  const state = { column, direction: headers[column]?.ariaSort, open, search: search.value, tag: menu.value };
  history.replaceState({ ...state, scrollTop, scrollLeft }, "");
}

function restore() {
  const saved = history.state;
  // The report may have been written again since, with other groups or checks.
  if (saved?.open.length === sections.length && saved.column < headers.length) {
    sections.forEach((section, index) => (section.open = saved.open[index]));
    [search.value, menu.value] = [saved.search, saved.tag];
    if (saved.column >= 0) sortBy(saved.column, saved.direction);
    filter();
    box.scrollTo(saved.scrollLeft, saved.scrollTop);
  }
}

for (const header of headers) {
  const next = () => (header.ariaSort === "ascending" ? "descending" : "ascending");
  header.addEventListener("click", () => sortBy(header.cellIndex, next()));
}
filters.addEventListener("input", filter);
filters.hidden = false;
restore();
// Following a link is a click, also by keyboard. A link within the page starts a new history entry.
for (const event of ["click", "change", "hashchange"]) addEventListener(event, save);
addEventListener("toggle", save, { capture: true });
addEventListener("pageshow", filter);
