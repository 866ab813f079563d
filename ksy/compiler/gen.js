// Usage: node gen.js TARGET FOLDER [--debug]. Compiles every spec in ksy/ and makes FOLDER hold the result.
// --debug gives the build that the Web IDE runs: it records positions and reads only on `_read()`.
import fs from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";
import yaml from "js-yaml";
import compiler from "kaitai-struct-compiler";

const specFolder = fileURLToPath(new URL("..", import.meta.url));
const specIds = fs.readdirSync(specFolder).filter((name) => name.endsWith(".ksy")).map((name) => name.slice(0, -4));

// The Web IDE loads specs with this schema too.
const loadSpec = (id) =>
  yaml.load(fs.readFileSync(path.join(specFolder, `${id}.ksy`), "utf8"), { schema: yaml.CORE_SCHEMA, filename: `${id}.ksy` });

// The compiler writes `import other_spec`, which does not resolve inside a package.
const withRelativeImports = (source) =>
  source.replace(/^import (\w+)$/gm, (line, id) => (specIds.includes(id) ? `from . import ${id}` : line));

// The Nim generator emits no check for any `valid`, and crashes on `valid: expr`.
const withoutChecks = (spec) => JSON.parse(JSON.stringify(spec, (key, value) => (key === "valid" ? undefined : value)));

// Construct cannot take the byte order from the file, which ELF needs.
const targets = compiler.languages.filter((name) => name !== "construct");

async function compileAll(target, debug) {
  const importYaml = async (id) => (target === "nim" ? withoutChecks(loadSpec(id)) : loadSpec(id));
  // The compiler takes one spec and also emits its imports, so a spec that imports all compiles each once.
  const everySpec = { meta: { id: "every_spec", imports: specIds } };
  const files = await compiler.compile(target, everySpec, { importYaml }, debug);
  for (const name of Object.keys(files)) {
    if (/every_?spec/i.test(name)) delete files[name];
    else if (target === "python") files[name] = withRelativeImports(files[name]);
  }
  if (target === "python") files["__init__.py"] = '"""Parsers that `make gen` compiles from ksy/. Do not edit."""\n';
  return files;
}

try {
  const [target, folder, option] = process.argv.slice(2);
  if (!targets.includes(target)) {
    throw new Error(`unsupported TARGET "${target}"; choose one of ${targets.join(", ")}`);
  }
  const files = await compileAll(target, option === "--debug");
  fs.rmSync(folder, { recursive: true, force: true });
  for (const [name, text] of Object.entries(files)) {
    fs.mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
    fs.writeFileSync(path.join(folder, name), text);
  }
  console.error(`${specIds.length} specs compiled into ${folder}`);
} catch (error) {
  console.error(`make gen: ${error.message ?? error}`);
  process.exitCode = 1;
}
