// Reads GPUs' names as `check` does. The patterns and tables are those of softgpu/target/, and a test holds
// the answers equal. A GPU is { name, id, features }, where `name` is the product's, or else the ID.

const LONGEST_GPU_TEXT = 400;
const MOST_WORDS_IN_A_NAME = 20;
const MOST_SUGGESTIONS = 8;
// Of 1. A key that is less like the typed one is no suggestion.
const LEAST_LIKENESS = 0.75;

const gpuTitle = ({ name, id }) => (name === id ? id : `${name} (${id})`);
const isNumber = (key) => /^[0-9]+$/.test(key);

// The share of the two texts' characters that they have in common, in order.
function likeness(one, other) {
  let above = new Array(other.length + 1).fill(0);
  for (const character of one) {
    const row = [0];
    for (let index = 0; index < other.length; index++) {
      row.push(character === other[index] ? above[index] + 1 : Math.max(row[index], above[index + 1]));
    }
    above = row;
  }
  return (2 * above.at(-1)) / (one.length + other.length);
}

class GpuNames {
  constructor(rules) {
    const whole = (pattern) => new RegExp(`^(?:${pattern})$`);
    this.card = new RegExp(rules.card);
    this.noise = rules.noise.map((pattern) => new RegExp(pattern, "g"));
    this.pciName = whole(rules.pciName);
    this.ryzenGraphics = whole(rules.ryzenGraphics);
    this.nameWithId = whole(rules.nameWithId);
    this.ids = new Map(Object.entries(rules.ids));
    this.families = new Map(Object.entries(rules.families));
    this.products = rules.products;
    this.byKey = new Map(Object.entries(rules.keys).map(([key, rows]) => [key, rows.map((row) => rules.products[row])]));
  }

  // Divides a text into terms, each { text, gpus }. A word that is part of no name is a term without GPUs.
  terms(text) {
    const tidy = text.slice(0, LONGEST_GPU_TEXT).toLowerCase().replace(/\s*:\s*/g, ":").replace(/\bgfx\s(?=[0-9])/g, "gfx");
    return tidy.split(/[,;]/).flatMap((item) => this.termsOfWords(searchWords(item.match(this.nameWithId)?.[1] ?? item)));
  }

  termsOfWords(words) {
    const terms = [];
    for (let start = 0; start < words.length; ) {
      const { term, length } = this.firstTerm(words.slice(start, start + MOST_WORDS_IN_A_NAME));
      terms.push(term);
      start += length;
    }
    return terms;
  }

  // An ID is one word. A product's name is the longest that the words before the next ID start with.
  firstTerm(words) {
    const nextId = words.findIndex((word) => this.gpusWithId(word).length);
    for (let length = nextId < 0 ? words.length : nextId; length > 0; length--) {
      const text = words.slice(0, length).join(" ");
      const [name, ...features] = text.split(":");
      const products = features.join("").includes(" ") ? [] : this.productsNamed(name);
      if (products.length) return { term: { text, gpus: this.gpusOf(products, features) }, length };
    }
    return { term: { text: words[0], gpus: this.gpusWithId(words[0]) }, length: 1 };
  }

  gpusOf(products, features = []) {
    return products.flatMap(({ name, ids }) => ids.map((id) => ({ name, id, features })));
  }

  // A target ID, an ISA name, a version such as 11.0.0, or a group. Tensile has a dash for the colon.
  gpusWithId(word) {
    const [head, ...features] = word.replace(/-(?=(?:xnack|sramecc)[+-])/g, ":").split(":");
    const version = head.match(/^([0-9]{1,2})\.([0-9]{1,3})\.([0-9]{1,3})$/)?.slice(1).map(Number);
    const spelling = version
      ? `gfx${version[0]}${version[1].toString(16)}${version[2].toString(16)}`
      : head.replace(/^(?:.*-)?amdg(?:cn|pu).*-(?=gfx)/, "");
    return (this.ids.get(spelling) ?? []).map((id) => ({ name: id, id, features }));
  }

  key(name) {
    const text = name.toLowerCase().trim();
    return this.noise.reduce((key, pattern) => key.replace(pattern, ""), text.match(this.card)?.[1] ?? text);
  }

  productsNamed(name) {
    const found = this.oneModel(name);
    if (found.length) return found;
    const [, chip, models] = name.match(this.pciName) ?? [];
    if (models !== undefined) {
      const readings = [this.alternativeModels(models), this.oneModel(models.split("/")[0]), this.alternativeModels(chip)];
      return readings.find((products) => products.length) ?? [];
    }
    const graphics = name.match(this.ryzenGraphics)?.[1];
    return graphics ? this.oneModel(graphics) : this.alternativeModels(name);
  }

  // A bare number is too little to go by.
  oneModel(name) {
    const key = this.key(name);
    return isNumber(key) ? [] : (this.byKey.get(key) ?? []);
  }

  // As in "MI250X/MI250".
  alternativeModels(name) {
    const models = name.split("/").filter((model) => !isNumber(this.key(model))).map((model) => this.oneModel(model));
    return models.every((products) => products.length) ? models.flat() : [];
  }

  // The GPUs whose names hold the text, or else those whose names are most like it.
  near(text) {
    const key = this.key(text.slice(0, LONGEST_GPU_TEXT));
    if (key.length < 3) return [];
    const known = [...this.families.keys(), ...this.byKey.keys()];
    const holding = known.filter((other) => other.includes(key)).sort((a, b) => a.length - b.length);
    const similar = () =>
      known.filter((other) => likeness(key, other) >= LEAST_LIKENESS).sort((a, b) => likeness(key, b) - likeness(key, a));
    const gpusOfKey = (other) => (this.families.has(other) ? this.gpusWithId(other) : this.gpusOf(this.byKey.get(other)));
    const gpus = (holding.length ? holding : similar()).flatMap(gpusOfKey);
    return uniqueBy(gpus, gpuTitle).slice(0, MOST_SUGGESTIONS);
  }
}
