// The matrix of files and targets.

const FILES_PER_PAGE = 12;
const TARGETS_PER_PAGE = 32;
const MOST_LEVEL_TITLES = 13;

// The directories and archives that lead to a file, and its own name.
function splitName({ name }) {
  const ends = ["/", " > "].map((mark) => (name.includes(mark) ? name.lastIndexOf(mark) + mark.length : 0));
  const end = Math.max(...ends);
  return [name.slice(0, end), name.slice(end)];
}

function coverageMark(file, cell) {
  if (!cell) {
    if (file.isRuntime) return ["blank", "", "no code, and none is needed"];
    return file.complete ? ["none", "✕", "no code"] : ["unknown", "?", "no code in the part that was read"];
  }
  const { images, bytes, bundles } = cell;
  const amount = `${counted(images, "image")}, ${byteSize(bytes)}`;
  if (file.isRuntime) return ["uncounted", "○", `${amount}; the runtime's own, which no verdict counts`];
  if (bundles === file.bundles) return ["full", "✓", amount];
  const share = `in ${number(bundles)} of ${counted(file.bundles, "bundle")}`;
  return ["partial", `${bundles}/${file.bundles}`, `${share}${file.complete ? "" : " read"}; ${amount}`];
}

function fileBadge(file) {
  if (!file.complete) return span("badge error", "not read whole");
  if (file.isRuntime) return span("badge warning", "the runtime's own objects");
  return file.hasCode ? null : span("badge warning", "no device code");
}

// The columns that a term of the search stands for: a GPU's own and its generic family's, or the IDs it starts.
function columnsNamed(targets, gpuNames, { text, gpus }) {
  const processors = gpus.flatMap(({ id }) => [id, gpuNames.families.get(id)]);
  const isNamed = (id) => processors.includes(id.split(":")[0]) || (/^(gfx|amdgcn)/.test(text) && id.startsWith(text));
  return indexesOf(targets).filter((target) => isNamed(targetName(targets[target])));
}

function showCoverage(data, gpuNames, showKernelsOf) {
  const { files, targets } = data;
  const withKernels = new Set([...new Set(data.place)].map((place) => files[data.places[place].file]));
  const table = byId("matrix");

  const filesWith = targets.map(() => 0);
  for (const file of files) for (const { target } of file.cells) filesWith[target]++;

  function hasGap(file, columns) {
    const filled = file.cells.filter(({ target, bundles }) => columns.has(target) && bundles === file.bundles);
    return !file.complete || (!file.isRuntime && filled.length < columns.size);
  }

  function titleCell(target) {
    const [processor, ...features] = targetName(targets[target]).split(/(?=:)/);
    const name = span("target", processor, ...features.map((feature) => element("small", {}, feature)));
    return element("th", { scope: "col" }, name);
  }

  function fileRow(file, columns) {
    const cells = new Map(file.cells.map((cell) => [cell.target, cell]));
    const marks = columns.map((target) => {
      const [kind, sign, meaning] = coverageMark(file, cells.get(target));
      const title = `${targetName(targets[target])}: ${meaning}`;
      const mark = element("span", { className: `mark ${kind}`, role: "img", ariaLabel: title, title }, sign);
      return labelledCell(targetName(targets[target]), mark);
    });
    const [, name] = splitName(file);
    const link = { className: "link", title: "Show its kernels", onclick: () => showKernelsOf(file) };
    const label = withKernels.has(file) ? element("button", link, abridged(name)) : abridged(name);
    return element("tr", {}, element("th", { scope: "row" }, label, " ", fileBadge(file)), ...marks);
  }

  function bodyRows(page, columns) {
    return page.flatMap((file, index) => {
      const [folder] = splitName(file);
      if (folder === (index ? splitName(page[index - 1])[0] : "")) return [fileRow(file, columns)];
      const heading = element("td", { colSpan: columns.length + 1 }, abridged(folder) || "./");
      return [element("tr", { className: "folder" }, heading), fileRow(file, columns)];
    });
  }

  function draw() {
    const columns = columnPager.page;
    table.classList.toggle("crowded", columns.length > MOST_LEVEL_TITLES);
    const titles = element("tr", {}, element("th", { scope: "col" }, "File"), ...columns.map(titleCell));
    const sums = columns.map((target) => labelledCell(targetName(targets[target]), number(filesWith[target])));
    const sumRow = element("tr", {}, element("th", { scope: "row" }, "Files with the target"), ...sums);
    table.tHead.replaceChildren(titles, ...(files.length > 1 ? [sumRow] : []));
    const rows = bodyRows(filePager.page, columns);
    table.tBodies[0].replaceChildren(...(rows.length ? rows : [messageRow(columns.length + 1, ...whyNone())]));
  }

  function whyNone() {
    const [gpu] = gpuNames.terms(view.get("files")).flatMap(({ gpus }) => gpus);
    if (!gpu) return ["No file matches."];
    const isAbsent = !targets.some((target) => target.images && target.id?.split(":")[0] === gpu.id);
    const words = isAbsent ? `No file has code with the ID ${gpu.id}. ` : "No file matches. ";
    return [words, gpuButton(gpu.name, `Verdict for ${gpu.name}`)];
  }

  // A term that names columns keeps only those, and the files that have one. With "gaps", it keeps those that lack one.
  function filter() {
    const terms = gpuNames.terms(view.get("files")).map((term) => ({ ...term, columns: new Set(columnsNamed(targets, gpuNames, term)) }));
    const named = indexesOf(targets).filter((target) => terms.some((term) => term.columns.has(target)));
    const columns = new Set(named.length ? named : indexesOf(targets));
    const onlyGaps = Boolean(view.get("gaps"));
    const matches = (file, term) =>
      (onlyGaps && term.columns.size) ||
      file.cells.some(({ target }) => term.columns.has(target)) ||
      file.name.toLowerCase().includes(term.text);
    const found = files.filter((file) => terms.every((term) => matches(file, term)));
    columnPager.show([...columns]);
    filePager.show(onlyGaps ? found.filter((file) => hasGap(file, columns)) : found);
  }

  const filePager = new Pager(byId("file-pager"), { noun: "file", size: FILES_PER_PAGE, draw, alwaysShown: true });
  const columnPager = new Pager(byId("column-pager"), { noun: "target", size: TARGETS_PER_PAGE, draw });
  view.addSection({ files: byId("file-search"), gaps: byId("only-gaps") }, filter, "file-pager");
}
