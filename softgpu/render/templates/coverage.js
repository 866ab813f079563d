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
    return file.complete ? ["none", "✕", "no code"] : ["unknown", "?", "no code in the part that was read"];
  }
  const [, images, bytes, bundles] = cell;
  const amount = `${counted(images, "image")}, ${byteSize(bytes)}`;
  if (bundles === file.bundles) return ["full", "✓", amount];
  const share = `in ${number(bundles)} of ${counted(file.bundles, "bundle")}`;
  return ["partial", `${bundles}/${file.bundles}`, `${share}${file.complete ? "" : " read"}; ${amount}`];
}

function showCoverage({ files, targets }) {
  const table = byId("matrix");
  table.classList.toggle("crowded", targets.length > MOST_LEVEL_TITLES);

  const filesWith = targets.map(() => 0);
  for (const file of files) for (const [target] of file.cells) filesWith[target]++;

  const hasGap = (file) =>
    !file.complete || file.cells.length < targets.length || file.cells.some((cell) => cell[3] < file.bundles);

  function titleCell(target) {
    const [processor, ...features] = targetName(targets[target]).split(/(?=:)/);
    const name = span("target", processor, ...features.map((feature) => element("small", {}, feature)));
    return element("th", { scope: "col" }, name);
  }

  function fileRow(file, columns) {
    const cells = new Map(file.cells.map((cell) => [cell[0], cell]));
    const marks = columns.map((target) => {
      const [kind, sign, meaning] = coverageMark(file, cells.get(target));
      const title = `${targetName(targets[target])}: ${meaning}`;
      const mark = element("span", { className: `mark ${kind}`, role: "img", ariaLabel: title, title }, sign);
      return element("td", {}, mark);
    });
    const [, name] = splitName(file);
    const warning = file.complete ? null : span("badge error", "not read whole");
    return element("tr", {}, element("th", { scope: "row" }, abridged(name), " ", warning), ...marks);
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
    const titles = element("tr", {}, element("th", { scope: "col" }, "File"), ...columns.map(titleCell));
    const sums = columns.map((target) => element("td", {}, number(filesWith[target])));
    const sumRow = element("tr", {}, element("th", { scope: "row" }, "Files with the target"), ...sums);
    table.tHead.replaceChildren(titles, ...(files.length > 1 ? [sumRow] : []));
    const rows = bodyRows(filePager.page, columns);
    const nothing = messageRow(columns.length + 1, files.length ? "No file matches." : "No file has device code.");
    table.tBodies[0].replaceChildren(...(rows.length ? rows : [nothing]));
  }

  function filter() {
    const words = searchWords(byId("file-search"));
    const candidates = byId("only-gaps").checked ? files.filter(hasGap) : files;
    filePager.show(candidates.filter((file) => words.every((word) => file.name.toLowerCase().includes(word))));
  }

  const filePager = new Pager(byId("file-pager"), { noun: "file", size: FILES_PER_PAGE, draw, alwaysShown: true });
  const columnPager = new Pager(byId("column-pager"), { noun: "target", size: TARGETS_PER_PAGE, draw });
  byId("file-search").oninput = byId("only-gaps").onchange = filter;
  columnPager.show(indexesOf(targets));
  filter();
}
