// Building elements, formatting numbers and fitting tables. The page runs all the scripts as one module.

const MISSING = "–";
const GROUPED = new Intl.NumberFormat("en-US");

const byId = (id) => document.getElementById(id);
const indexesOf = (list) => Array.from(list, (_, index) => index);
const sectionOf = (node) => node.closest("main > [id]").id;
const targetName = (target) => target.id ?? "unknown";

// Of the items that have one key, the first.
const uniqueBy = (items, keyOf) => items.filter((item, index) => items.findIndex((other) => keyOf(other) === keyOf(item)) === index);

// A string among the children becomes a text node, so nothing from an input is ever parsed as markup.
function element(tag, properties = {}, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children.filter((child) => child !== null));
  return node;
}

const span = (className, ...children) => element("span", { className }, ...children);
const note = (text) => element("p", { className: "note" }, text);

// A number too large for a double arrives as a string.
function number(value) {
  return value === null ? MISSING : GROUPED.format(typeof value === "string" ? BigInt(value) : value);
}

const estimateMark = (isEstimate) => (isEstimate ? "~" : "");
const counted = (value, noun) => `${number(value)} ${noun}${value === 1 ? "" : "s"}`;

function byteSize(value) {
  const units = ["B", "KiB", "MiB", "GiB"];
  let size = Number(value);
  while (size >= 1024 && units.length > 1) {
    size /= 1024;
    units.shift();
  }
  return `${size.toFixed(units[0] === "B" ? 0 : 1)} ${units[0]}`;
}

// For places that show one line: laying out the rest of a long name would only cost time.
const abridged = (text) => (text.length > 400 ? `${text.slice(0, 400)}…` : text);

const searchWords = (text) => text.toLowerCase().split(/\s+/).filter(Boolean);

function messageRow(columns, ...parts) {
  return element("tr", {}, element("td", { colSpan: columns, className: "empty" }, ...parts));
}

// The label shows only where the table is stacked.
function labelledCell(label, ...children) {
  const cell = element("td", {}, ...children);
  cell.dataset.label = label;
  return cell;
}

// A table that is wider than its room, or is printed, wraps each row over several lines.
function fitTables() {
  for (const table of document.querySelectorAll(".scroller > table")) {
    table.classList.remove("stacked");
    table.classList.toggle("stacked", Pager.isPrinting || table.offsetWidth > table.parentNode.clientWidth);
  }
}
