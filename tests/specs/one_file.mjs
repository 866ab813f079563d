// Usage: node one_file.mjs PARSERS < [file, ...]
// Reads each file with generated/web-ide/gpu_binary.ksy, run as the Web IDE's worker runs it. Prints, for each file, where
// it differs from the separate specs' debug build in PARSERS, and its rows without and with the pasted zstd routine.
import fs from "node:fs";
import { createRequire } from "node:module";
import path from "node:path";
import { compiler, loadYaml } from "../../ksy/compiler/compiler.js";
import { zstdPaste } from "../../ksy/compiler/one_file.js";

const require = createRequire(import.meta.url);
const KaitaiStream = require("kaitai-struct/KaitaiStream");
const { GpuBinary: Separate } = require(path.resolve(process.argv[2], "GpuBinary"));

globalThis.self = Object.assign(globalThis, { KaitaiStream });
const runInWorker = (source) => (0, eval)(source);
const spec = loadYaml(new URL("../../generated/web-ide/gpu_binary.ksy", import.meta.url));
const source = (await compiler.compile("javascript", spec, null, true))["GpuBinary.js"];

function loadOneFile(userTypes) {
  runInWorker(`${userTypes}\n\n${source}`);
  return self.GpuBinary.GpuBinary;
}

function pastedUserTypes() {
  const localStorage = {};
  new Function("localStorage", "location", zstdPaste())(localStorage, { reload() {} });
  return localStorage.userTypes;
}

function read(Parser, file) {
  const root = new Parser(new KaitaiStream(new Uint8Array(fs.readFileSync(file)).buffer));
  root._read();
  return root;
}

const namesIn = (node) =>
  [...Object.keys(node), ...Object.getOwnPropertyNames(node.constructor.prototype)]
    .filter((name) => name[0] !== "_" && name !== "constructor");

// Every field and instance that the separate specs have. Many lead to the same record, which is compared once.
function* differences(wanted, found, place, seen) {
  if (wanted instanceof Uint8Array) {
    if (Buffer.compare(wanted, found) !== 0) yield place;
  } else if (wanted === null || typeof wanted !== "object") {
    if (wanted !== found) yield place;
  } else if (wanted.constructor.name !== found?.constructor.name) {
    yield place;
  } else if (!seen.has(wanted)) {
    seen.add(wanted);
    const className = wanted.constructor.name;
    for (const name of Array.isArray(wanted) ? ["length", ...wanted.keys()] : namesIn(wanted)) {
      if (className === "GpuMember" && name === "images") continue; // It repeats `file.images`.
      const nameThere = className === "GpuBinary" && name === "images" ? "unfilteredImages" : name;
      yield* differences(wanted[name], found[nameThere], `${place}.${name}`, seen);
    }
  }
}

const describe = ({ label, kernels, rawBytes }) => ({
  label,
  size: rawBytes?.length ?? null,
  kernels: kernels?.map((kernel) => [kernel.name, kernel.entryAddress]) ?? null,
});
const rowsOf = (root) => [...(root.members ?? []).flatMap((member) => member.images ?? []), ...(root.images ?? [])].map(describe);

const files = JSON.parse(fs.readFileSync(0, "utf8"));
const Plain = loadOneFile("");
const reports = files.map((file) => ({
  differences: [...differences(read(Separate, file), read(Plain, file), "", new Set())],
  without_routine: rowsOf(read(Plain, file)),
}));
const WithZstd = loadOneFile(pastedUserTypes());
files.forEach((file, index) => (reports[index].with_routine = rowsOf(read(WithZstd, file))));
console.log(JSON.stringify(reports));
