// The lists of lint findings, and of parts that were not read.

const FAULTS_PER_PAGE = 20;

function faultItem(severity, name, message, ...places) {
  const text = element("div", {}, element("p", {}, element("b", {}, name), " ", message), ...places);
  return element("li", {}, span(`badge ${severity}`, severity), text);
}

function faultPager(noun, item, whenEmpty) {
  const draw = (page) =>
    byId(`${noun}-list`).replaceChildren(...(page.length ? page.map(item) : [element("li", {}, note(whenEmpty))]));
  return new Pager(byId(`${noun}-pager`), { noun, size: FAULTS_PER_PAGE, draw });
}

function showFindings(data, reveal) {
  function kernelLink(place, name) {
    const kernel = data.name.findIndex((other, index) => other === name && data.place[index] === place);
    // A finding may name a kernel that its image lacks, or one that the page leaves out.
    return kernel < 0 ? note(kernelLabel(data, name)) : kernelButton(data, name, { onclick: () => reveal(kernel) });
  }
  const item = ({ severity, rule, message, place, name }) =>
    faultItem(severity, rule, message, name === null ? null : kernelLink(place, name), note(data.places[place].text));
  const pager = faultPager("finding", item, data.errors.length ? "None in the part that was read." : "None.");

  const counts = new Map();
  for (const { rule } of data.findings) counts.set(rule, (counts.get(rule) ?? 0) + 1);
  const choice = byId("finding-rule");
  for (const [rule, total] of counts) choice.append(element("option", { value: rule }, `${rule} (${number(total)})`));
  choice.hidden = counts.size < 2;
  const refresh = () => pager.show(data.findings.filter(({ rule }) => !choice.value || rule === choice.value));
  view.addSection({ rule: choice }, refresh, "finding-pager");
}

function showUnread({ errors, skipped }) {
  const errorPager = faultPager("error", ({ code, message, place }) => faultItem("error", code, message, note(place)), "None.");
  view.addSection({}, () => errorPager.show(errors));
  if (!skipped.length) return;
  const item = ({ reason, place }) => element("li", {}, element("div", {}, element("p", {}, reason), note(place)));
  const skippedPager = faultPager("omission", item, "None.");
  view.addSection({}, () => skippedPager.show(skipped));
}
