// The table of kernels. A kernel is its index in the data's columns.

const KERNELS_PER_PAGE = 12;
// If no name is longer, the files get more of the room.
const LONGEST_SHORT_NAME = 30;

// No two names have one label. That of a long name keeps the words in which it differs from the others.
const kernelLabel = (data, name) => data.labels[name] || MISSING;

// The choice, among the targets, of the code that a device would load.
const loadedBy = (device) => `Loaded by ${device.id}`;

// A label wraps best after a gap or a slash.
const withBreaks = (label) => label.split(/(?<=.\.\.|\/)/).flatMap((part) => [part, element("wbr")]);

function kernelButton(data, name, properties) {
  const title = abridged(data.demangled[name]);
  return element("button", { className: "link", title, ...properties }, ...withBreaks(kernelLabel(data, name)));
}

// Each text's position in the order of the alphabet.
function ranksOf(texts) {
  const names = texts.map((text) => text.toLowerCase());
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
  const fileColumn = {
    title: "File",
    direction: 1,
    keys() {
      const ranks = ranksOf(data.places.map(({ label }) => label));
      return data.place.map((place) => ranks[place]);
    },
    content(kernel) {
      const { label, text } = data.places[data.place[kernel]];
      return element("span", { className: "file", title: abridged(text) }, ...withBreaks(label));
    },
  };
  const hasSeveralFiles = data.places.some(({ label }) => label !== data.places[0].label);
  return [
    {
      title: "Kernel",
      direction: 1,
      keys() {
        const ranks = ranksOf(data.demangled.map((name) => name.replace(/^void /, "")));
        return data.name.map((name) => ranks[name]);
      },
      content: (kernel) => kernelButton(data, data.name[kernel]),
    },
    ...(hasSeveralFiles ? [fileColumn] : []),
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
    figures("LDS", "group_segment_fixed_size", {
      content: (kernel) =>
        number(data.group_segment_fixed_size[kernel]) + (data.dynamic_lds[kernel] ? `+${number(data.dynamic_lds[kernel])}` : ""),
    }),
    figures("Kernarg", "kernarg_segment_size"),
    figures("Wave", "wavefront_size"),
    figures("Code", "code_size", {
      keys: () => indexesOf(data.name).map((kernel) => codeSize(data, kernel)),
      content: (kernel) => codeSizeText(data, kernel),
    }),
    figures("Estimated occupancy", "estimated_occupancy", { direction: 1, content: occupancy }),
  ];
}

// Missing values go last in both directions, and equal ones stay in file order.
function sortedKernels(values, direction) {
  const keys = Float64Array.from(values, (value) => (value === null ? Number.MAX_VALUE : direction * value));
  return indexesOf(values).sort((a, b) => keys[a] - keys[b]);
}

const NO_FILTERS = { name: null, file: null, target: null, spills: null, scratch: null };

class KernelTable {
  orderedBy = null;
  body = byId("kernel-table").tBodies[0];

  constructor(data) {
    this.data = data;
    this.columns = kernelColumns(data);
    this.searchTexts = data.demangled.map((name, index) => `${name}\n${data.mangled[index]}`.toLowerCase());
    this.titles = this.columns.map((column) => {
      const title = element("th", { scope: "col" }, element("button", { onclick: () => this.sort(column) }, column.title));
      title.dataset.label = column.title;
      return title;
    });
    byId("kernel-table").tHead.append(element("tr", {}, ...this.titles));
    const targets = [...new Set(data.target)].sort((a, b) => a - b).map((target) => targetName(data.targets[target]));
    for (const value of [...data.devices.map(loadedBy), ...targets]) {
      byId("kernel-target").append(element("option", { value }, value));
    }
    byId("kernel-table").classList.toggle("short-names", data.labels.every((label) => label.length <= LONGEST_SHORT_NAME));
    this.pager = new Pager(byId("kernel-pager"), {
      noun: "kernel",
      size: KERNELS_PER_PAGE,
      draw: (page) => this.draw(page),
      onTurn: { kernel: null },
      alwaysShown: true,
    });
    this.body.onkeydown = (event) => this.move(event);
    for (const part of [this.body, byId("details")]) {
      part.addEventListener("keydown", ({ key }) => key === "Escape" && this.clear());
    }
    const controls = {
      name: byId("kernel-search"),
      file: byId("kernel-file"),
      target: byId("kernel-target"),
      spills: byId("only-spills"),
      scratch: byId("only-scratch"),
    };
    view.addSection(controls, () => this.refresh(), "kernel-pager");
  }

  // The kernel that the reader chose, if it is on this page.
  get selected() {
    return this.pager.page.find((kernel) => String(kernel) === view.get("kernel"));
  }

  // The one that has the details and the keyboard's focus.
  get current() {
    return this.selected ?? this.pager.page[0];
  }

  sort(column) {
    const reverse = view.get("sort") === column.title && !view.get("reverse");
    view.set({ sort: column.title, reverse: reverse ? "1" : null, "kernel-pager": null, at: "kernels" });
    this.refresh();
  }

  order() {
    const column = this.columns.find(({ title }) => title === view.get("sort"));
    const direction = column ? column.direction * (view.get("reverse") ? -1 : 1) : 0;
    const key = `${column?.title} ${direction}`;
    if (key !== this.orderedBy) {
      this.orderedBy = key;
      this.ordered = column ? sortedKernels(column.keys(), direction) : indexesOf(this.data.name);
      const state = direction > 0 ? "ascending" : "descending";
      this.titles.forEach((title, index) => (title.ariaSort = this.columns[index] === column ? state : null));
    }
    return this.ordered;
  }

  // For each place, whether its file is wanted: by its whole name, or else by words from it.
  wantedPlaces() {
    const { files, places } = this.data;
    const [text, words] = [view.get("file"), searchWords(view.get("file"))];
    const isWhole = files.some(({ name }) => name === text);
    const isWanted = files.map(({ name }) => (isWhole ? name === text : words.every((word) => name.toLowerCase().includes(word))));
    return places.map(({ file }) => isWanted[file]);
  }

  // Gives the test of whether a kernel is for the chosen target, or would be loaded by the chosen device.
  targetTest() {
    const { data } = this;
    const choice = byId("kernel-target").value;
    const device = data.devices.find((each) => loadedBy(each) === choice);
    if (device) {
      const places = new Set(device.places);
      return (kernel) => places.has(data.place[kernel]);
    }
    const target = data.targets.map(targetName).indexOf(choice);
    return (kernel) => target < 0 || data.target[kernel] === target;
  }

  // With both boxes ticked, either will do.
  memoryTest() {
    const { data } = this;
    const [wantsSpills, wantsScratch] = [view.get("spills"), view.get("scratch")];
    if (!wantsSpills && !wantsScratch) return () => true;
    const spills = (kernel) => data.vgpr_spill_count[kernel] || data.sgpr_spill_count[kernel];
    const hasScratch = (kernel) => data.private_segment_fixed_size[kernel] || data.uses_dynamic_stack[kernel];
    return (kernel) => (wantsSpills && spills(kernel)) || (wantsScratch && hasScratch(kernel));
  }

  refresh() {
    const { data } = this;
    const words = searchWords(view.get("name"));
    // Searching each distinct name once is what keeps typing quick.
    const isFound = this.searchTexts.map((text) => words.every((word) => text.includes(word)));
    const isInFile = this.wantedPlaces();
    const [isForTarget, usesMemory] = [this.targetTest(), this.memoryTest()];
    const matches = (kernel) =>
      isFound[data.name[kernel]] && isInFile[data.place[kernel]] && isForTarget(kernel) && usesMemory(kernel);
    const items = this.order().filter(matches);
    // The kernel that the reader chose stays in view, until a filter drops it.
    const position = view.get("kernel") ? items.indexOf(Number(view.get("kernel"))) : -1;
    if (position >= 0) {
      this.pager.show(items, position);
    } else {
      if (view.get("kernel")) view.set({ kernel: null });
      this.pager.show(items);
    }
  }

  draw(page) {
    const rows = page.map((kernel) => {
      const cells = this.columns.map((column) => labelledCell(column.title, column.content(kernel)));
      return element("tr", { onclick: () => this.choose(kernel) }, ...cells);
    });
    const nothing = this.data.name.length ? "No kernel matches." : "There are no kernels.";
    this.body.replaceChildren(...(rows.length ? rows : [messageRow(this.columns.length, nothing)]));
    this.showSelection();
  }

  showSelection() {
    const { selected, current } = this;
    this.pager.page.forEach((kernel, index) => {
      const row = this.body.rows[index];
      row.ariaCurrent = kernel === selected ? "true" : null;
      // The table is one stop for the Tab key; the arrow keys move within it.
      row.querySelector("button").tabIndex = kernel === current ? 0 : -1;
    });
    const button = (id, text, onclick) => element("button", { id, className: "badge chip", onclick }, text);
    const controls = [
      button("to-table", "Back to the table", () => this.returnToRow()),
      button("clear-selection", "Clear the selection", () => this.clear()),
    ];
    showDetails(this.data, current, selected === undefined ? [note("This is the first row. Select any other.")] : controls);
  }

  choose(kernel) {
    view.set({ kernel, "kernel-pager": null, at: "kernels" });
    this.showSelection();
    this.focus({ preventScroll: true });
    // Wrapped rows make the table several screens tall, so the details are a step of their own.
    if (byId("kernel-table").classList.contains("stacked")) {
      view.go({ at: "details" });
      moveFocusTo(byId("details"));
    } else {
      byId("kernel-place").scrollIntoView({ block: "nearest" });
    }
  }

  returnToRow() {
    view.set({ at: "kernels" });
    this.focus({ preventScroll: true });
    document.activeElement.scrollIntoView({ block: "center" });
  }

  clear() {
    view.set({ kernel: null, "kernel-pager": this.pager.start || null, at: "kernels" });
    this.showSelection();
    this.focus();
  }

  focus(options) {
    this.body.querySelector("button[tabindex='0']")?.focus(options);
  }

  move(event) {
    const { items, size } = this.pager;
    const steps = { ArrowDown: 1, ArrowUp: -1, PageDown: size, PageUp: -size, End: Infinity, Home: -Infinity };
    if (!Object.hasOwn(steps, event.key) || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    const position = Math.max(Math.min(items.indexOf(this.current) + steps[event.key], items.length - 1), 0);
    view.set({ kernel: items[position], "kernel-pager": null, at: "kernels" });
    this.pager.turnTo(position);
    this.focus();
  }

  reveal(kernel) {
    view.go({ ...(this.pager.items.includes(kernel) ? {} : NO_FILTERS), kernel, at: "kernels" });
    this.focus();
  }

  revealFile({ name }) {
    view.go({ ...NO_FILTERS, file: name, kernel: null, "kernel-pager": null, at: "kernels" });
    this.focus();
  }
}
