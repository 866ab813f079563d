// Keeps only one page of a list in the document, however long the list is.
class Pager {
  static all = [];
  static isPrinting = false;
  // Paper has no buttons, so it gets this many items from the page on.
  static PRINTED_ITEMS = 300;

  items = [];
  start = 0;

  // A turn goes into the address under the holder's ID, along with the changes in `onTurn`.
  constructor(holder, { noun, size, draw, onTurn = {}, alwaysShown = false }) {
    Object.assign(this, { holder, noun, size, draw, alwaysShown });
    const turn = (position) => {
      view.set({ ...onTurn, [holder.id]: this.startOfPageWith(position) || null, at: sectionOf(holder) });
      this.turnTo(position);
    };
    Pager.all.push(this);
    this.status = element("span", { role: "status" });
    const steps = [
      ["«", "First", () => 0],
      ["‹", "Previous", () => this.start - size],
      ["›", "Next", () => this.start + size],
      ["»", "Last", () => this.items.length - 1],
    ];
    this.buttons = steps.map(([sign, name, position]) =>
      element("button", { ariaLabel: `${name} page of ${noun}s`, onclick: () => turn(position()) }, sign),
    );
    holder.className = "pager";
    holder.append(this.status, ...this.buttons);
  }

  get page() {
    return this.items.slice(this.start, this.start + (Pager.isPrinting ? Pager.PRINTED_ITEMS : this.size));
  }

  show(items, position = Number(view.get(this.holder.id)) || 0) {
    this.items = items;
    this.turnTo(position);
  }

  startOfPageWith(position) {
    const clamped = Math.max(Math.min(position, this.items.length - 1), 0);
    return clamped - (clamped % this.size);
  }

  turnTo(position) {
    const total = this.items.length;
    this.start = this.startOfPageWith(position);
    const end = this.start + this.page.length;
    const isPaged = total > this.page.length;
    const range = isPaged ? `${number(this.start + 1)}–${number(end)} of ` : "";
    this.status.textContent = range + counted(total, this.noun);
    this.holder.hidden = !isPaged && !this.alwaysShown;
    this.buttons.forEach((button, index) => {
      button.hidden = !isPaged;
      // Not `disabled`, which would drop the keyboard's focus on the last page.
      button.ariaDisabled = index < 2 ? this.start === 0 : end === total;
    });
    this.draw(this.page);
    fitTables();
  }

  static setPrinting(isPrinting) {
    Pager.isPrinting = isPrinting;
    for (const pager of Pager.all) pager.turnTo(pager.start);
  }
}
