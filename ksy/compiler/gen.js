// Usage: node gen.js TARGET FOLDER [--debug]. Compiles every spec in ksy/ and makes FOLDER hold the result.
// TARGET is a language, or web-ide for the one-file spec and the paste that teaches the IDE zstd.
// --debug gives the build that the Web IDE runs: it records positions and reads only on `_read()`.
import fs from "node:fs";
import path from "node:path";
import { compiler, loadSpec, specIds, warnings } from "./compiler.js";
import { oneFileSpec, zstdPaste } from "./one_file.js";

// The compiler writes `import other_spec` at the top, which does not resolve inside a package. The import moves into each
// method that uses it, so that the tool, which calls few of those methods, does not load every parser when it starts.
function withLocalImports(source) {
  const imported = specIds.filter((id) => source.includes(`\nimport ${id}\n`));
  // The signature, any docstring, and the lines by which an instance returns the value that it has kept.
  const methodHead = /^( +)def .*:\n(?: +"""[^]*?"""\n)?(?: +if hasattr.*\n.*\n\n)?/;
  const addImports = (method) => {
    const used = imported.filter((id) => new RegExp(`\\b${id}\\.[A-Z]`).test(method));
    if (used.length === 0) return method;
    return method.replace(methodHead, (head, indent) => `${head}${indent}    from . import ${used.join(", ")}\n`);
  };
  const withoutImports = imported.reduce((text, id) => text.replace(`\nimport ${id}\n`, "\n"), source);
  return withoutImports.split(/^(?= +def )/m).map(addImports).join("");
}

// The compiler takes a package name only on its own command line.
const withPackageLine = (source) => source.replace("\n", "\n\npackage gpuspecs\n");

// gpu_binary and ar_archive import each other, and Lua's `require` follows a cycle until its stack ends.
const withImportGuard = (source, name) =>
  source.replace(/^local class = require/m, (line) => `package.loaded["${path.parse(name).name}"] = true\n${line}`);

// A pointer to the result of a switch starts undefined, so the destructor crashes after a failed read.
const withNullPointers = (source, name) => (name.endsWith(".h") ? source.replace(/(\* m_\w+);$/gm, "$1 = nullptr;") : source);

const outputFixes = { cpp_stl: withNullPointers, go: withPackageLine, lua: withImportGuard, python: withLocalImports };

// The Nim generator emits no check for any `valid`, and crashes on `valid: expr`.
const withoutChecks = (spec) => JSON.parse(JSON.stringify(spec, (key, value) => (key === "valid" ? undefined : value)));

// `priv` is a keyword of Rust, and the compiler does not escape it.
const withoutKeywords = (spec) =>
  JSON.parse(JSON.stringify(spec, (key, value) => (key === "id" && value === "priv" ? "is_priv" : value)));

const specFixes = { nim: withoutChecks, rust: withoutKeywords };

// Construct cannot take the byte order from the file, which ELF needs.
const languages = compiler.languages.filter((name) => name !== "construct");
const targets = [...languages, "web-ide"];

// What a loader needs. docs/other-languages.md says why the other specs do not compile in Go and Rust.
const loaderSpecIds = ["ccob_header", "hsa_code_object", "offload_bundle_header"];

async function compileAll(target, debug) {
  const importYaml = async (id) => specFixes[target]?.(loadSpec(id)) ?? loadSpec(id);
  // The compiler takes one spec and also emits its imports, so a spec that imports all compiles each once.
  const imports = ["go", "rust"].includes(target) ? loaderSpecIds : specIds;
  const everySpec = { meta: { id: "every_spec", imports } };
  const files = await compiler.compile(target, everySpec, { importYaml }, debug);
  for (const name of Object.keys(files)) {
    if (/every_?spec/i.test(name)) delete files[name];
    else if (target in outputFixes) files[name] = outputFixes[target](files[name], name);
  }
  return files;
}

async function filesFor(target, debug) {
  if (target === "web-ide") return { "gpu_binary.ksy": oneFileSpec(), "zstd.js": zstdPaste() };
  const files = await compileAll(target, debug);
  if (target !== "python") return files;
  // These make up generated/, which is committed.
  const init = '"""Parsers that `make gen` compiles from ksy/. Do not edit."""\n';
  return { ...files, "__init__.py": init, "web-ide/gpu_binary.ksy": oneFileSpec() };
}

// The compiler gives the place, then the advice and a link.
const asOneLine = (warning) => warning.replace(/\s+/g, " ").replace(/ \(see .*/, "");

try {
  const [target, folder, option] = process.argv.slice(2);
  if (!targets.includes(target)) {
    throw new Error(`unsupported TARGET "${target}"; choose one of ${targets.join(", ")}`);
  }
  const files = await filesFor(target, option === "--debug");
  for (const warning of warnings) console.error(asOneLine(warning));
  fs.rmSync(folder, { recursive: true, force: true });
  for (const [name, text] of Object.entries(files)) {
    fs.mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
    fs.writeFileSync(path.join(folder, name), text);
  }
  console.error(`${Object.keys(files).length} files written to ${folder}`);
} catch (error) {
  console.error(`make gen: ${error.message ?? error}`);
  process.exitCode = 1;
}
