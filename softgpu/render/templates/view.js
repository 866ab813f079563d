// What the reader has chosen. It lives in the address, so it survives a reload, Back, and being sent.

const focusables = (holder) => [...holder.querySelectorAll("a, button, input, select")];

// The control that has the focus, in a form that outlasts drawing its list again.
function focusMark() {
  const control = document.activeElement;
  const holder = control?.parentElement?.closest("[id]");
  return holder ? { holder: holder.id, index: focusables(holder).indexOf(control) } : null;
}

function moveFocusTo(node) {
  node.tabIndex = -1;
  node.focus({ preventScroll: true });
}

const view = {
  values: new URLSearchParams(location.hash.slice(1)),
  sections: [],

  get: (key) => view.values.get(key) ?? "",

  // An empty value leaves the address.
  addressWith(changes) {
    for (const [key, value] of Object.entries(changes)) {
      if (value === null || value === "") view.values.delete(key);
      else view.values.set(key, value);
    }
    return `#${view.values}`;
  },

  // Replaces the current entry of the history. The key `at` names the section that the address opens on.
  set(changes) {
    history.replaceState(null, "", view.addressWith(changes));
  },

  // Following a link adds an entry.
  go(changes) {
    history.replaceState(focusMark(), "");
    history.pushState(null, "", view.addressWith(changes));
    view.show();
    view.scroll();
  },

  // After Back or Forward. The browser restores the scroll position by itself.
  restore({ state: mark }) {
    view.show();
    if (mark) focusables(byId(mark.holder))[mark.index]?.focus({ preventScroll: true });
  },

  // `controls` maps keys to inputs. A change in one forgets the position in the list that it filters.
  addSection(controls, refresh, pagerId) {
    const entries = Object.entries(controls);
    for (const [key, control] of entries) {
      control[control.type === "search" ? "oninput" : "onchange"] = () => {
        const value = control.type === "checkbox" ? (control.checked ? "1" : "") : control.value;
        view.set({ [key]: value, [pagerId]: null, at: sectionOf(control) });
        refresh();
      };
    }
    view.sections.push(() => {
      for (const [key, control] of entries) {
        if (control.type === "checkbox") control.checked = Boolean(view.get(key));
        else control.value = view.get(key);
        if (control.selectedIndex < 0) control.selectedIndex = 0;
      }
      refresh();
    });
  },

  show() {
    view.values = new URLSearchParams(location.hash.slice(1));
    for (const section of view.sections) section();
  },

  // A plain `#findings` names a section too.
  scroll: () => byId(view.get("at") || location.hash.slice(1))?.scrollIntoView(),
};
