// Joins gpu_binary.ksy and all that it imports into one spec for the Web IDE, with the additions of web-ide.yaml.
import fs from "node:fs";
import yaml from "js-yaml";
import { loadSpec, loadYaml } from "./compiler.js";

const TOP_ID = "gpu_binary";
const TEXT_KEYS = ["doc", "doc-ref", "-orig-id", "-webide-representation"];
const additions = loadYaml(new URL("web-ide.yaml", import.meta.url));

const isMapping = (value) => value?.constructor === Object;
const fieldsOf = (type) => [...(type.seq ?? []), ...Object.values(type.instances ?? {})];

function merge(target, source) {
  for (const [key, value] of Object.entries(source)) {
    if (isMapping(value) && key in target) merge(target[key], value);
    else target[key] = value;
  }
}

// Applies `change` to every expression below `node`, in place.
function rewrite(node, change) {
  for (const [key, value] of Object.entries(node)) {
    if (TEXT_KEYS.includes(key)) continue;
    if (typeof value === "string") node[key] = change(value);
    else if (typeof value === "object") rewrite(value, change);
  }
}

function typeNamesOf({ type = "" }) {
  const calls = isMapping(type) ? Object.values(type.cases) : [type];
  return calls.map((call) => call.split("(")[0]);
}

// In one file, `_root` would be the top of the whole file. So each type of a spec gets that spec's own record as its
// `_parent`, and reaches it by that name. A type that uses `_parent` already keeps it, and goes further up.
function replaceRoot(id, spec) {
  const types = spec.types ?? {};
  const usesParent = (name) => fieldsOf(types[name]).some((field) => JSON.stringify(field).includes("_parent"));
  const keepingParent = Object.keys(types).filter(usesParent);
  const holderOf = (name) =>
    Object.keys(types).find((other) => fieldsOf(types[other]).some((field) => typeNamesOf(field).includes(name)));
  const pathToRoot = (name) => {
    const holder = keepingParent.includes(name) && holderOf(name);
    return holder ? `_parent.${pathToRoot(holder)}` : "_parent";
  };
  const takesRoot = (name) => name in types && !keepingParent.includes(name);
  const roots = new Map(Object.keys(types).map((name) => [types[name], `${pathToRoot(name)}.as<${id}>`]));
  for (const [type, root] of roots) {
    for (const field of fieldsOf(type)) {
      if (typeNamesOf(field).some(takesRoot)) field.parent = "_root";
    }
    rewrite(type, (text) => text.replace(/\b_root\b/g, root));
  }
}

function withImports(id, specs = {}) {
  if (id in specs) return specs;
  specs[id] = loadSpec(id);
  for (const imported of specs[id].meta.imports ?? []) withImports(imported, specs);
  return specs;
}

// Frees the name `images` for the shorter list of web-ide.yaml.
function moveImages({ instances }) {
  instances.unfiltered_images = instances.images;
  delete instances.images;
  rewrite(instances.unfiltered_images, (text) => text.replace(/\bimages\[/g, "unfiltered_images["));
}

// Of `meta`, a nested type may have only the defaults.
function asNestedType({ meta, ...body }) {
  const defaults = Object.entries(meta).filter(([key]) => ["encoding", "endian", "bit-endian"].includes(key));
  return defaults.length ? { meta: Object.fromEntries(defaults), ...body } : body;
}

export function oneFileSpec() {
  const specs = withImports(TOP_ID);
  moveImages(specs[TOP_ID]);
  merge(specs, structuredClone(additions));
  for (const [id, spec] of Object.entries(specs)) {
    if (JSON.stringify(spec).includes("_root")) replaceRoot(id, spec);
  }
  const { [TOP_ID]: top, ...others } = specs;
  delete top.meta.imports;
  for (const id of Object.keys(others).sort()) top.types[id] = asNestedType(others[id]);
  return `# Written by \`make gen\` from the specs in ksy/. Do not edit.\n${yaml.dump(top, { noRefs: true })}`;
}

// For the browser's console. The IDE puts `userTypes` before each parser that it runs.
export function zstdPaste() {
  const read = (path) => fs.readFileSync(new URL(path, import.meta.url), "utf8");
  const routine = `${read("node_modules/fzstd/umd/index.js")};\n${read("zstd_routine.js")}`;
  return `localStorage.userTypes = ${JSON.stringify(routine)};\nlocation.reload();\n`;
}
