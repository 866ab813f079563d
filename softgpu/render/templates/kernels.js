// The table of kernels. A kernel is its index in the data's columns.

const KERNELS_PER_PAGE = 12;

// Every kernel returns void, so the word only takes the room of what tells names apart.
const kernelLabel = (data, name) => abridged(data.demangled[name].replace(/^void /, "")) || MISSING;

function nameRanks(data) {
  const names = data.demangled.map((name) => name.replace(/^void /, "").toLowerCase());
  const ranks = new Uint32Array(names.length);
  indexesOf(names)
    .sort((a, b) => (names[a] < names[b] ? -1 : names[a] > names[b] ? 1 : 0))
    .forEach((name, rank) => (ranks[name] = rank));
  return ranks;
}

// `direction` is that of the first click, which puts the kernels that most deserve a look first.
function kernelColumns(data) {
  const figures = (title, column, more = {}) => ({
    title,
    direction: -1,
    keys: () => data[column],
    content: (kernel) => number(data[column][kernel]),
    ...more,
  });
  const spills = (title, column) =>
    figures(title, column, {
      content: (kernel) => span(data[column][kernel] ? "badge warning" : "", number(data[column][kernel])),
    });
  const occupancy = (kernel) =>
    data.occupancy_limiter[kernel] ? `${data.estimated_occupancy[kernel]}/${data.max_occupancy[kernel]}` : MISSING;
  return [
    {
      title: "Kernel",
      direction: 1,
      keys() {
        const ranks = nameRanks(data);
        return data.name.map((name) => ranks[name]);
      },
      content(kernel) {
        const name = kernelLabel(data, data.name[kernel]);
        return element("button", { className: "link", title: name }, name);
      },
    },
    figures("Target", "target", { direction: 1, content: (kernel) => targetName(data.targets[data.target[kernel]]) }),
    figures("VGPRs", "vgpr_count"),
    figures("AGPRs", "agpr_count", {
      keys: () => data.agpr_count.map((value, kernel) => value ?? data.estimated_agpr_count[kernel]),
      content: (kernel) => agprText(data, kernel),
    }),
    figures("SGPRs", "sgpr_count"),
    spills("VGPR spills", "vgpr_spill_count"),
    spills("SGPR spills", "sgpr_spill_count"),
    figures("Scratch", "private_segment_fixed_size", {
      content: (kernel) => number(data.private_segment_fixed_size[kernel]) + (data.uses_dynamic_stack[kernel] ? "+" : ""),
    }),
    figures("LDS", "group_segment_fixed_size"),
    figures("Kernarg", "kernarg_segment_size"),
    figures("Wave", "wavefront_size"),
    figures("Code", "code_size"),
    figures("Estimated occupancy", "estimated_occupancy", { direction: 1, content: occupancy }),
  ];
}

// Missing values go last in both directions, and equal ones stay in file order.
function sortedKernels(values, direction) {
  const keys = Float64Array.from(values, (value) => (value === null ? Number.MAX_VALUE : direction * value));
  return indexesOf(values).sort((a, b) => keys[a] - keys[b]);
}

class KernelTable {
  sortedBy = null;
  direction = 0;
  selected = undefined;
  search = byId("kernel-search");
  targetChoice = byId("kernel-target");
  onlySpills = byId("only-spills");
  body = byId("kernel-table").tBodies[0];

  constructor(data) {
    this.data = data;
    this.columns = kernelColumns(data);
    this.order = indexesOf(data.name);
    this.searchTexts = data.demangled.map((name, index) => `${name}\n${data.mangled[index]}`.toLowerCase());
    this.titles = this.columns.map((column) =>
      element("th", { scope: "col" }, element("button", { onclick: () => this.sort(column) }, column.title)),
    );
    byId("kernel-table").tHead.append(element("tr", {}, ...this.titles));
    for (const target of [...new Set(data.target)].sort((a, b) => a - b)) {
      this.targetChoice.append(element("option", { value: target }, targetName(data.targets[target])));
    }
    const paging = { noun: "kernel", size: KERNELS_PER_PAGE, draw: (page) => this.draw(page), alwaysShown: true };
    this.pager = new Pager(byId("kernel-pager"), paging);
    this.search.oninput = this.targetChoice.onchange = this.onlySpills.onchange = () => this.filter();
    this.body.onkeydown = (event) => this.move(event);
    this.filter();
  }

  sort(column) {
    this.direction = column === this.sortedBy ? -this.direction : column.direction;
    this.sortedBy = column;
    this.order = sortedKernels(column.keys(), this.direction);
    const state = this.direction > 0 ? "ascending" : "descending";
    this.titles.forEach((title, index) => (title.ariaSort = this.columns[index] === column ? state : null));
    this.filter();
  }

  filter() {
    const { data } = this;
    const words = searchWords(this.search);
    // Searching each distinct name once is what keeps typing quick.
    const isFound = this.searchTexts.map((text) => words.every((word) => text.includes(word)));
    const target = this.targetChoice.value === "" ? null : Number(this.targetChoice.value);
    const needsSpills = this.onlySpills.checked;
    const matches = (kernel) =>
      isFound[data.name[kernel]] &&
      (target === null || data.target[kernel] === target) &&
      (!needsSpills || data.vgpr_spill_count[kernel] || data.sgpr_spill_count[kernel]);
    this.pager.show(this.order.filter(matches));
  }

  draw(page) {
    const rows = page.map((kernel) => {
      const cells = this.columns.map((column) => element("td", {}, column.content(kernel)));
      return element("tr", { onclick: () => this.select(kernel) }, ...cells);
    });
    const nothing = this.order.length ? "No kernel matches." : "There are no kernels.";
    this.body.replaceChildren(...(rows.length ? rows : [messageRow(this.columns.length, nothing)]));
    this.select(page.includes(this.selected) ? this.selected : page[0]);
  }

  select(kernel) {
    this.selected = kernel;
    this.pager.page.forEach((other, index) => {
      const row = this.body.rows[index];
      row.ariaCurrent = other === kernel ? "true" : null;
      // The table is one stop for the Tab key; the arrow keys move within it.
      row.querySelector("button").tabIndex = other === kernel ? 0 : -1;
    });
    showDetails(this.data, kernel);
  }

  focusOn(position) {
    this.selected = this.pager.items[position];
    this.pager.turnTo(position);
    this.body.querySelector("[aria-current] button").focus();
  }

  move(event) {
    const { items, size } = this.pager;
    const steps = { ArrowDown: 1, ArrowUp: -1, PageDown: size, PageUp: -size, End: Infinity, Home: -Infinity };
    if (!Object.hasOwn(steps, event.key) || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    this.focusOn(Math.max(Math.min(items.indexOf(this.selected) + steps[event.key], items.length - 1), 0));
  }

  reveal(kernel) {
    if (!this.pager.items.includes(kernel)) {
      this.search.value = this.targetChoice.value = "";
      this.onlySpills.checked = false;
      this.filter();
    }
    byId("kernels").scrollIntoView();
    this.focusOn(this.pager.items.indexOf(kernel));
  }
}
