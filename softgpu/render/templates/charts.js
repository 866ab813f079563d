// Bar charts of the targets' and the kernels' sizes.

const BARS_PER_CHART = 10;

function chartBar(label, share, figure, ...remarks) {
  const fill = span("fill");
  fill.style.width = `${100 * share}%`;
  return element("li", {}, label, span("track", fill), span("figure", figure), ...remarks.map((remark) => span("remark", remark)));
}

function showTargetChart({ targets }) {
  const largestFirst = targets.filter((target) => target.images).sort((a, b) => b.bytes - a.bytes);
  const total = largestFirst.reduce((sum, target) => sum + target.bytes, 0) || 1;
  const isCompressed = largestFirst.some((target) => target.is_stored_estimated);
  const stored = (target) => `${estimateMark(target.is_stored_estimated)}${byteSize(target.stored_bytes)} stored`;
  byId("target-chart").classList.toggle("with-stored", isCompressed);
  byId("stored-note").hidden = !isCompressed;
  const bar = (target) =>
    chartBar(
      element("span", { className: "label", title: targetName(target) }, targetName(target)),
      target.bytes / (largestFirst[0].bytes || 1),
      byteSize(target.bytes),
      `${((100 * target.bytes) / total).toFixed(1)}%`,
      ...(isCompressed ? [stored(target)] : []),
    );
  const draw = (page) => byId("target-chart").replaceChildren(...page.map(bar));
  const pager = new Pager(byId("target-pager"), { noun: "target", size: BARS_PER_CHART, draw });
  view.addSection({}, () => pager.show(largestFirst));
  if (!largestFirst.length) byId("target-chart").after(note("There are no images."));
}

function showKernelChart(data, reveal) {
  const size = (kernel) => Number(codeSize(data, kernel));
  const isEstimated = (kernel) => isCodeSizeEstimated(data, kernel);
  // One bar for each name, or a single kernel built for ten targets would fill the chart.
  const largestOfName = new Map();
  let unsized = 0;
  data.name.forEach((name, kernel) => {
    if (codeSize(data, kernel) === null) unsized++;
    else if (!largestOfName.has(name) || size(kernel) > size(largestOfName.get(name))) largestOfName.set(name, kernel);
  });
  const largest = [...largestOfName.values()].sort((a, b) => size(b) - size(a)).slice(0, BARS_PER_CHART);
  const bars = largest.map((kernel) => {
    const label = kernelButton(data, data.name[kernel], { className: "label link", onclick: () => reveal(kernel) });
    const target = targetName(data.targets[data.target[kernel]]);
    const figure = estimateMark(isEstimated(kernel)) + byteSize(size(kernel));
    return chartBar(label, size(kernel) / size(largest[0]), figure, target);
  });
  byId("kernel-chart").replaceChildren(...bars);
  byId("kernel-chart-note").textContent = [
    data.name.length ? "" : "There are no kernels.",
    bars.length ? "Code size, on the target where each is largest." : "",
    largest.some(isEstimated) ? "~ is an estimate, for a kernel whose symbol states no size." : "",
    unsized ? `Left out, with no known size: ${counted(unsized, "kernel")}.` : "",
  ].join(" ");
}
