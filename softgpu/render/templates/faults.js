// The lists of lint findings and of unreadable parts.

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
    const label = kernelLabel(data, name);
    // The memory limit can end the listing between a finding and its kernel.
    if (kernel < 0) return note(label);
    return element("button", { className: "link", onclick: () => reveal(kernel) }, label);
  }
  const item = ([severity, rule, message, place, name]) =>
    faultItem(severity, rule, message, name === null ? null : kernelLink(place, name), note(data.places[place]));
  const pager = faultPager("finding", item, data.errors.length ? "None in the part that was read." : "None.");

  const counts = new Map();
  for (const [, rule] of data.findings) counts.set(rule, (counts.get(rule) ?? 0) + 1);
  const choice = byId("finding-rule");
  for (const [rule, total] of counts) choice.append(element("option", { value: rule }, `${rule} (${number(total)})`));
  choice.hidden = counts.size < 2;
  choice.onchange = () => pager.show(data.findings.filter(([, rule]) => !choice.value || rule === choice.value));
  pager.show(data.findings);
}

function showErrors({ errors }) {
  const item = ([code, message, place]) => faultItem("error", code, message, note(place));
  faultPager("error", item, "None.").show(errors);
}
