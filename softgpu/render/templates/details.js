// The selected kernel: its figures, and its arguments as a picture and as a table.

const BYTES_PER_LINE = 32;
const LIMITERS = { vgpr: "VGPRs", sgpr: "SGPRs", lds: "LDS", workgroup: "work-group size", reserved: "reserved VGPRs" };
const SLOT_KINDS = { explicit: "argument", hidden: "hidden argument, set by the runtime", padding: "padding" };

function agprText(data, kernel) {
  const estimate = data.estimated_agpr_count[kernel];
  return estimate === null ? number(data.agpr_count[kernel]) : `~${number(estimate)}`;
}

const codeSize = (data, kernel) => data.code_size[kernel] ?? data.estimated_code_size[kernel];
const isCodeSizeEstimated = (data, kernel) => data.code_size[kernel] === null && codeSize(data, kernel) !== null;
const codeSizeText = (data, kernel) => estimateMark(isCodeSizeEstimated(data, kernel)) + number(codeSize(data, kernel));

function cutText(data, kernel) {
  const cuts = [["excess_vgprs", "VGPR"], ["excess_sgprs", "SGPR"], ["excess_lds", "LDS byte"]];
  const needed = cuts.filter(([column]) => data[column][kernel]);
  return needed.map(([column, noun]) => counted(data[column][kernel], noun)).join(" and ") || MISSING;
}

// Those about this kernel, and about its image as a whole.
function kernelFindings(data, kernel) {
  const isAbout = ({ place, name }) => place === data.place[kernel] && (name === null || name === data.name[kernel]);
  const items = data.findings.filter(isAbout).slice(0, FAULTS_PER_PAGE).map(({ severity, rule, message }) => faultItem(severity, rule, message));
  return items.length ? element("ul", { className: "faults" }, ...items) : note("No lint finding is listed for it.");
}

function kernelFacts(data, kernel) {
  const figure = (column) => number(data[column][kernel]);
  const bytes = (column) => (data[column][kernel] === null ? MISSING : counted(data[column][kernel], "byte"));
  const flag = (column) => (data[column][kernel] === null ? MISSING : data[column][kernel] ? "yes" : "no");
  const limiter = data.occupancy_limiter[kernel];
  const occupancy = `${figure("estimated_occupancy")} of ${figure("max_occupancy")} waves`;
  return [
    ["Target", targetName(data.targets[data.target[kernel]])],
    isCodeSizeEstimated(data, kernel) ? ["Code size, estimated", `~${bytes("estimated_code_size")}`] : ["Code size", bytes("code_size")],
    ["Estimated occupancy", limiter ? occupancy : MISSING],
    ["Limited by", limiter ? (LIMITERS[limiter] ?? "nothing") : MISSING],
    ["Cut to gain a wave", cutText(data, kernel)],
    ["VGPRs", figure("vgpr_count")],
    ["VGPRs in descriptor", figure("vgprs_allocated")],
    [data.estimated_agpr_count[kernel] === null ? "AGPRs" : "AGPRs, estimated", agprText(data, kernel)],
    ["SGPRs", figure("sgpr_count")],
    ["VGPR spills", figure("vgpr_spill_count")],
    ["SGPR spills", figure("sgpr_spill_count")],
    ["Scratch", bytes("private_segment_fixed_size")],
    ["Dynamic stack", flag("uses_dynamic_stack")],
    ["LDS", bytes("group_segment_fixed_size")],
    ["Dynamic LDS", bytes("dynamic_lds")],
    ["Launched work-group", figure("block_size")],
    ["Wave size", figure("wavefront_size")],
    ["Largest work-group", figure("max_flat_workgroup_size")],
    ["Required work-group", data.reqd_workgroup_size[kernel]?.map(number).join(" × ") ?? MISSING],
    ["Kernarg size", bytes("kernarg_segment_size")],
    ["Kernarg alignment", bytes("kernarg_segment_align")],
    ["Needs hostcall", flag("needs_hostcall")],
  ];
}

// At most three, whatever the size: one line stands for all the whole lines in the middle.
function piecesOf(offset, size) {
  const pieces = [];
  for (let position = offset, end = offset + size; position < end; ) {
    const column = position % BYTES_PER_LINE;
    const width = Math.min(BYTES_PER_LINE - column, end - position);
    const lines = width === BYTES_PER_LINE ? Math.floor((end - position) / BYTES_PER_LINE) : 1;
    pieces.push({ lineStart: position - column, column, width, lines });
    position += width * lines;
  }
  return pieces;
}

const isDrawable = ({ offset, size }) =>
  typeof offset === "number" && typeof size === "number" && Number.isSafeInteger(offset + size);

function layoutPicture(slots) {
  const ticks = [0, 8, 16, 24].map((offset) => span("tick", `+${offset}`));
  const picture = element(
    "div",
    { className: "picture", role: "img", ariaLabel: "The argument layout; the table of arguments has the same facts" },
    span("offset"),
    element("div", { className: "line ruler" }, ...ticks),
  );
  let line = null;
  for (const { offset, size, kind, label, text } of slots.filter(isDrawable)) {
    for (const { lineStart, column, width, lines } of piecesOf(offset, size)) {
      // Arguments that overlap get a line each, so that neither covers the other.
      if (line?.start !== lineStart || column < line.filled) {
        line = { start: lineStart, node: element("div", { className: "line" }) };
        picture.append(span("offset", number(lineStart)), line.node);
      }
      const title = `${abridged(text)}: ${counted(size, "byte")} at offset ${number(offset)}`;
      const continued = lineStart + column > offset ? "… " : "";
      const folded = lines > 1 ? ` (to offset ${number(lineStart + lines * width - 1)})` : "";
      const box = element("span", { className: `slot ${kind}`, title }, continued + abridged(label) + folded);
      box.style.gridColumn = `${column + 1} / span ${width}`;
      line.node.append(box);
      line.filled = column + width;
    }
  }
  return picture;
}

function layoutTable(slots) {
  const titles = ["Offset", "Size", "Argument"].map((title) => element("th", { scope: "col" }, title));
  const rows = slots.map(({ offset, size, kind, text }) => {
    const cells = [[number(offset)], [number(size)], [span(`swatch ${kind}`), text || MISSING]];
    return element("tr", {}, ...cells.map((children) => element("td", {}, ...children)));
  });
  const head = element("thead", {}, element("tr", {}, ...titles));
  return element("table", { id: "argument-table" }, head, element("tbody", {}, ...rows));
}

function layoutParts(layout, isTableOpen) {
  if (!layout) return [note("The arguments are not recorded.")];
  if (!layout.slots.length) return [note("The metadata lists no arguments.")];
  const keys = Object.entries(SLOT_KINDS).map(([kind, name]) => element("li", {}, span(`swatch ${kind}`), name));
  const summary = element("summary", {}, "Table of arguments");
  return [
    layoutPicture(layout.slots),
    element("ul", { className: "legend" }, ...keys),
    layout.slots.every(isDrawable) ? null : note("A part with no usable offset or size is only in the table."),
    layout.omitted ? note(`Left out: ${number(layout.omitted)} more. The command kernels --args lists all.`) : null,
    element("details", { open: isTableOpen }, summary, layoutTable(layout.slots)),
  ];
}

// `controls` go beside the kernel's place, which comes first so that no long name can push it out of view.
function showDetails(data, kernel, controls) {
  const holder = byId("details");
  holder.hidden = kernel === undefined;
  if (holder.hidden) return;
  const [mangled, demangled] = [data.mangled[data.name[kernel]], data.demangled[data.name[kernel]]];
  const facts = kernelFacts(data, kernel).map(([name, value]) =>
    element("div", {}, element("dt", {}, name), element("dd", {}, value)),
  );
  const layout = layoutParts(data.layouts[data.layout[kernel]], holder.querySelector("details")?.open ?? false);
  holder.replaceChildren(
    element("header", { className: "bar" }, element("p", { id: "kernel-place" }, data.places[data.place[kernel]].text), ...controls),
    element("div", { className: "names" }, element("h3", {}, demangled || MISSING), mangled === demangled ? null : note(mangled)),
    element("div", { className: "findings" }, kernelFindings(data, kernel)),
    element("dl", {}, ...facts),
    element("div", {}, element("h4", {}, "Argument layout"), ...layout),
  );
}
