// The specs, and the Kaitai Struct compiler with the style warnings that its npm build computes and drops.
import fs from "node:fs";
import { createRequire } from "node:module";
import yaml from "js-yaml";

export const specFolder = new URL("..", import.meta.url);
export const specIds = fs.readdirSync(specFolder).filter((name) => name.endsWith(".ksy")).map((name) => name.slice(0, -4));

// The Web IDE loads specs with this schema too.
export const loadYaml = (url) => yaml.load(fs.readFileSync(url, "utf8"), { schema: yaml.CORE_SCHEMA, filename: url.pathname });
export const loadSpec = (id) => loadYaml(new URL(`${id}.ksy`, specFolder));

// The build has no option for warnings. This is the line of 0.11.0 that has them in hand, as a Scala collection.
const PROBLEMS_LINE = "var problems = $as_sc_Iterable(problems$2);";
const REPORT = "for (const it = problems.iterator__sc_Iterator(); it.hasNext__Z(); ) warnings.push(it.next__O().message__T());";

function loadCompiler(warnings) {
  const source = fs.readFileSync(createRequire(import.meta.url).resolve("kaitai-struct-compiler"), "utf8");
  const parts = source.split(PROBLEMS_LINE);
  if (parts.length !== 2) throw new Error("this is not the compiler that package.json pins; run npm ci");
  const module = { exports: {} };
  new Function("module", "warnings", parts.join(PROBLEMS_LINE + REPORT))(module, warnings);
  return module.exports;
}

// Each compilation adds to this list.
export const warnings = [];
export const compiler = loadCompiler(warnings);
