// The packages, and what `check` says of each for the reader's GPU. The verdicts come worked out.

const PACKAGES_PER_PAGE = 12;
const TONES = { native: "good", generic: "good", jit: "good", partial: "warning", unknown: "warning" };
const RUNTIME_OBJECTS = "the runtime's own objects, for its image copies. They serve no program, so no verdict counts them.";
const toneOf = (verdict) => TONES[verdict] ?? "error";
const verdictBadge = (verdict) => span(`badge ${toneOf(verdict)}`, verdict.replaceAll("_", " "));

const gpuButton = (text, label = text, tone = "") =>
  element("button", { className: `badge chip ${tone}`, onclick: () => pickGpu(text) }, label);

const chipLine = (words, buttons) => element("p", { className: "chips" }, span("note", words), ...buttons);

function pickGpu(text) {
  view.go({ gpu: text, "package-pager": null, at: "packages" });
  // The button that was pressed may be gone.
  if (!document.activeElement.closest("#packages")) moveFocusTo(byId("packages-title"));
}

function showGpuChoices({ verdicts, devices }, gpuNames) {
  const order = [...gpuNames.families.keys()];
  const rank = ({ gpu }) => order.indexOf(gpu.split(":")[0]);
  const ordered = [...verdicts].sort((a, b) => rank(a) - rank(b));
  const isAsked = ({ gpu }) => devices.some(({ id }) => id === gpu);
  const line = (title, isIn) => {
    const buttons = ordered.filter(isIn).map(({ gpu, verdict }) => gpuButton(gpu, gpu, toneOf(verdict)));
    return buttons.length ? chipLine(title, buttons) : null;
  };
  const lines = [
    line("This report was made for", isAsked),
    line("All the code serves", ({ verdict }) => toneOf(verdict) === "good"),
    line("Only some of it serves", ({ verdict }) => verdict === "partial"),
  ];
  byId("gpu-choices").replaceChildren(...lines.filter(Boolean));
}

function suggestionsFor(gpuNames, text) {
  const buttons = gpuNames.near(text).map((gpu) => gpuButton(gpu.name, gpuTitle(gpu)));
  const advice = buttons.length ? "Did you mean one of these?" : "rocminfo prints its ID.";
  return chipLine(`No known GPU is called ${abridged(text.trim())}. ${advice}`, buttons);
}

const withFeatures = ({ id, features }) => [id, ...[...features].sort()].join(":");

// Only a device that the report was made for has a verdict for its own xnack and sramecc.
function verdictFor({ verdicts }, gpu) {
  const verdictOf = (id) => verdicts.find((result) => result.gpu === id);
  const exact = verdictOf(withFeatures(gpu));
  const result = exact ?? verdictOf(gpu.id);
  if (!result) {
    return { parts: [note(`This page has no verdict for ${gpuTitle(gpu)}: run softgpu-ksy check --device ${gpu.id}`)] };
  }
  const title = gpuTitle({ name: gpu.name === gpu.id ? result.gpu : gpu.name, id: result.gpu });
  const conditions = result.conditions.length ? ` (${result.conditions.join(", ")})` : "";
  const verdict = element("b", {}, `${title}: ${result.verdict.replaceAll("_", " ")}${conditions}`);
  const banner = element("p", { className: `banner ${toneOf(result.verdict)}` }, verdict, `: ${result.meaning}.`);
  const caveats = exact ? [] : ["This is for the best setting of xnack and sramecc; softgpu-ksy check takes yours."];
  return { result, parts: [banner, ...[...result.advice, ...caveats].map(note)] };
}

// What to say of the text in the GPU box, and the verdict that it leads to, if any.
function answerFor(data, gpuNames, text) {
  const terms = gpuNames.terms(text);
  if (!terms.length) return { parts: [note("Type or pick a GPU to see the verdict for each package.")] };
  if (terms.some(({ gpus }) => !gpus.length)) return { parts: [suggestionsFor(gpuNames, text)] };
  const gpus = uniqueBy(terms.flatMap((term) => term.gpus), withFeatures);
  if (gpus.length === 1) return verdictFor(data, gpus[0]);
  return { parts: [chipLine("Which one?", gpus.map((gpu) => gpuButton(withFeatures(gpu), gpuTitle(gpu))))] };
}

function contentsCell(item) {
  const warning = item.complete ? null : span("badge error", "not read whole");
  if (!item.images) {
    const nothing = item.hasCode ? "None for the chosen targets" : item.complete ? "No device code" : "None in what was read";
    return labelledCell("Device code", nothing, " ", warning);
  }
  const amount = `${counted(item.images, "image")}, ${byteSize(item.bytes)}`;
  const share = item.runtimeImages === item.images ? "These" : `${number(item.runtimeImages)} of these`;
  const runtime = item.runtimeImages ? element("p", {}, `${share} are ${RUNTIME_OBJECTS}`) : null;
  return labelledCell("Device code", amount, " ", warning, runtime, note(item.targets.join(" ")));
}

// `judged` is undefined for a row that the verdict asks nothing of.
function verdictCell(item, judged) {
  if (judged) {
    const isExcused = toneOf(judged.verdict) !== "good" && !judged.reasons.length;
    const reasons = isExcused ? ["It is not needed: another package serves this GPU."] : judged.reasons;
    return labelledCell("Verdict", verdictBadge(judged.verdict), ...reasons.map(note));
  }
  if (item.complete) return labelledCell("Verdict", note("Nothing in it needs a match."));
  return labelledCell("Verdict", verdictBadge("unknown"), note("What could not be read may hold code."));
}

function showPackages(data, gpuNames) {
  const table = byId("package-table");
  // The packages' verdicts by their row, once a GPU is chosen.
  let judged = null;

  function packageRow(row) {
    const item = data.packages[row];
    const name = element("th", { scope: "row" }, element("b", {}, abridged(item.name)), item.place && note(abridged(item.place)));
    return element("tr", {}, name, contentsCell(item), judged && verdictCell(item, judged.get(row)));
  }

  function draw(page) {
    const titles = ["Package", "Device code", ...(judged ? ["Verdict"] : [])];
    table.tHead.replaceChildren(element("tr", {}, ...titles.map((title) => element("th", { scope: "col" }, title))));
    table.tBodies[0].replaceChildren(...page.map(packageRow));
  }

  // Those at fault come first, and those without device code last.
  function rank(row) {
    const { complete, hasCode } = data.packages[row];
    if (judged?.get(row)?.reasons.length || !complete) return 0;
    return hasCode ? 1 : 2;
  }

  function refresh() {
    const { result, parts } = answerFor(data, gpuNames, view.get("gpu"));
    byId("verdict").replaceChildren(...parts);
    judged = result ? new Map(result.packages.map((each) => [each.row, each])) : null;
    pager.show(indexesOf(data.packages).sort((a, b) => rank(a) - rank(b)));
  }

  const pager = new Pager(byId("package-pager"), { noun: "package", size: PACKAGES_PER_PAGE, draw });
  byId("gpu-names").append(
    ...[...gpuNames.families.keys()].map((value) => element("option", { value })),
    ...gpuNames.products.map(({ name, ids }) => element("option", { value: name }, ids.join(" or "))),
  );
  showGpuChoices(data, gpuNames);
  view.addSection({ gpu: byId("gpu") }, refresh, "package-pager");
}
