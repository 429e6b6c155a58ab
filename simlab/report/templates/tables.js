"use strict";

// Each table sorts by a click on a heading, filters by typed words, and downloads the rows that it shows.
function addTableTools(root) {
  const FEW_ROWS = 8;
  const body = root.querySelector("tbody");
  const rows = [...body.rows];
  const headings = [...root.querySelector("thead tr").cells];
  const [tools, filter, count] = [".tools", "input", ".count"].map((selector) => root.querySelector(selector));
  const words = (cell) => cell.textContent.replace(/\s+/g, " ").trim();
  const texts = new Map(rows.map((row) => [row, [...row.cells].map(words)]));
  const collator = new Intl.Collator("en", { numeric: true });

  // A figure, or the start of an interval. "<0.1%" sorts just under 0.1, and a die's "1/2/2" is no number.
  function numberIn(text) {
    const found = /^([<>]?)([-+]?[\d,]*\.?\d+)(?![\d/d])/.exec(text);
    return found ? Number(found[2].replaceAll(",", "")) + ({ "<": -1e-9, ">": 1e-9 }[found[1]] ?? 0) : NaN;
  }

  function sort(column, way) {
    const keys = rows.map((row) => ({ row, text: texts.get(row)[column], number: numberIn(texts.get(row)[column]) }));
    const rank = ({ text, number }) => (text === "" || text === "-" ? 2 : Number(Number.isNaN(number)));
    const order = (a, b) => (rank(a) ? collator.compare(a.text, b.text) : a.number - b.number);
    if (way) keys.sort((a, b) => rank(a) - rank(b) || way * order(a, b));
    body.append(...keys.map(({ row }) => row));
    for (const heading of headings) heading.removeAttribute("aria-sort");
    if (way) headings[column].setAttribute("aria-sort", way > 0 ? "ascending" : "descending");
  }

  function narrow() {
    const wanted = filter.value.toLowerCase().split(/\s+/);
    for (const [row, cells] of texts) {
      const text = cells.join(" ").toLowerCase();
      row.hidden = !wanted.every((word) => text.includes(word));
    }
    const shown = rows.filter((row) => !row.hidden).length;
    count.textContent = shown < rows.length ? `${shown} of ${rows.length} rows` : "";
  }

  // As in simlab's own CSV files, text that a spreadsheet would run gets an apostrophe in front. So does a die's
  // list of faces or a range, which it would take for a date.
  function field(text) {
    const isNumber = /^[-+]?[\d,]*\.?\d+%?$/.test(text);
    const isUnsafe = /^'*[=+\-@\uff1d\uff0b\uff0d\uff20]/.test(text) || /^\d+([-/]\d+){1,2}$/.test(text);
    const safe = isNumber ? text.replaceAll(",", "") : text === "-" ? "" : isUnsafe ? `'${text}` : text;
    return `"${safe.replaceAll('"', '""')}"`;
  }

  function download() {
    const facts = Object.entries(JSON.parse(root.dataset.facts));
    const shown = [...body.rows].filter((row) => !row.hidden);
    const lines = [
      [...headings.map(words), ...facts.map(([name]) => name)],
      ...shown.map((row) => [...texts.get(row), ...facts.map(([, value]) => value)]),
    ];
    const text = "\ufeff" + lines.map((cells) => cells.map(field).join(",") + "\r\n").join("");
    const href = URL.createObjectURL(new Blob([text], { type: "text/csv" }));
    Object.assign(document.createElement("a"), { href, download: `${root.dataset.name}.csv` }).click();
  }

  headings.forEach((heading, column) => {
    if (heading.tagName !== "TH" || rows.length < 2) return;
    const button = Object.assign(document.createElement("button"), { type: "button", title: "Sort by this column" });
    button.append(...heading.childNodes);
    heading.append(button);
    button.onclick = () => sort(column, { ascending: -1, descending: 0 }[heading.getAttribute("aria-sort")] ?? 1);
  });
  filter.oninput = narrow;
  filter.hidden = rows.length <= FEW_ROWS;
  tools.querySelector("button").onclick = download;
  tools.onkeydown = (event) => event.stopPropagation();
  tools.hidden = false;
}

document.querySelectorAll(".table").forEach(addTableTools);
