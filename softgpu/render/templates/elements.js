// Building elements, formatting numbers and paging. The page runs all the scripts as one module.

const MISSING = "–";
const GROUPED = new Intl.NumberFormat("en-US");

const byId = (id) => document.getElementById(id);
const indexesOf = (list) => Array.from(list, (_, index) => index);
const targetName = (target) => target.id ?? "unknown";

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

const searchWords = (input) => input.value.toLowerCase().split(/\s+/).filter(Boolean);

// Keeps only one page of a list in the document, however long the list is.
class Pager {
  items = [];
  start = 0;

  constructor(holder, { noun, size, draw, alwaysShown = false }) {
    Object.assign(this, { holder, noun, size, draw, alwaysShown });
    this.status = element("span", { role: "status" });
    const steps = [
      ["«", "First", () => 0],
      ["‹", "Previous", () => this.start - size],
      ["›", "Next", () => this.start + size],
      ["»", "Last", () => this.items.length - 1],
    ];
    this.buttons = steps.map(([sign, name, position]) =>
      element("button", { ariaLabel: `${name} page of ${noun}s`, onclick: () => this.turnTo(position()) }, sign),
    );
    holder.className = "pager";
    holder.append(this.status, ...this.buttons);
  }

  get page() {
    return this.items.slice(this.start, this.start + this.size);
  }

  show(items, position = 0) {
    this.items = items;
    this.turnTo(position);
  }

  turnTo(position) {
    const total = this.items.length;
    const clamped = Math.max(Math.min(position, total - 1), 0);
    this.start = clamped - (clamped % this.size);
    const end = Math.min(this.start + this.size, total);
    const isPaged = total > this.size;
    const range = isPaged ? `${number(this.start + 1)}–${number(end)} of ` : "";
    this.status.textContent = range + counted(total, this.noun);
    this.holder.hidden = !isPaged && !this.alwaysShown;
    this.buttons.forEach((button, index) => {
      button.hidden = !isPaged;
      // Not `disabled`, which would drop the keyboard's focus on the last page.
      button.ariaDisabled = index < 2 ? this.start === 0 : end === total;
    });
    this.draw(this.page);
  }
}

function messageRow(columns, text) {
  return element("tr", {}, element("td", { colSpan: columns, className: "empty" }, text));
}
