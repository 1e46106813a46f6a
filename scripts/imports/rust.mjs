// The imports of Rust files. Each path is resolved, through re-exports, to the file that defines
// the item. Method calls have no path, so an `impl` block in another file is not followed.
import treeSitter from "@vscode/tree-sitter-wasm";
import { createRequire } from "node:module";
import path from "node:path";

const GRAMMAR = "@vscode/tree-sitter-wasm/wasm/tree-sitter-rust.wasm";
const SEGMENT_TYPES = new Set(["identifier", "type_identifier", "crate", "self", "super"]);

/** Maps each file of `sources` to the set of those that it imports. */
export async function readRustImports(sources) {
  await treeSitter.Parser.init();
  const grammar = await treeSitter.Language.load(createRequire(import.meta.url).resolve(GRAMMAR));
  const parser = new treeSitter.Parser().setLanguage(grammar);
  const files = new Map([...sources].map(([file, text]) => [file, parser.parse(text).rootNode]));

  const graph = new Map([...sources.keys()].map((file) => [file, new Set()]));
  const crateRoots = [...sources.keys()].filter((file) => /\/src\/(lib|main)\.rs$/.test(file));
  const modules = crateRoots.map((file) =>
    readModule(files.get(file), { file, directory: path.posix.dirname(file) }, files),
  );
  for (const module of modules) {
    modules.push(...module.children.values());
    for (const segments of module.references) {
      const target = resolvePath(module, segments);
      // Naming a module is no dependency; using one of its items is.
      if (target?.isItem && target.file !== module.file) graph.get(module.file).add(target.file);
    }
  }
  return graph;
}

/** Collects the declarations and paths of the module with this `body`, and of its descendants. */
function readModule(body, { file, directory, parent }, files) {
  const itemNames = body.namedChildren.map((item) => item.childForFieldName("name")?.text);
  const module = {
    file,
    parent,
    itemNames: new Set(itemNames),
    children: new Map(),
    aliases: new Map(),
    globs: [],
    references: [],
  };
  const tokens = [];

  function addChild(node) {
    const [name, inlineBody] = ["name", "body"].map((field) => node.childForFieldName(field));
    const childDirectory = `${directory}/${name.text}`;
    const explicitPath = /^#\[path = "(.*)"\]$/.exec(node.previousNamedSibling?.text)?.[1];
    const candidates = explicitPath
      ? [path.posix.join(path.posix.dirname(file), explicitPath)]
      : [`${childDirectory}.rs`, `${childDirectory}/mod.rs`];
    const childFile = inlineBody ? file : candidates.find((candidate) => files.has(candidate));
    if (!childFile) throw new Error(`${file} declares the module ${name.text}, which has no file`);
    const location = { file: childFile, directory: childDirectory, parent: module };
    module.children.set(name.text, readModule(inlineBody ?? files.get(childFile), location, files));
  }

  function addUse(node) {
    const isReexport = node.firstChild.type === "visibility_modifier";
    for (const { segments, name } of flattenUseTree(node.childForFieldName("argument"), [])) {
      if (name === "*") module.globs.push(segments);
      else module.aliases.set(name, segments);
      // Importers are resolved through a re-export of a child, so it is no dependency itself.
      if (!isReexport || ["crate", "super"].includes(segments[0])) module.references.push(segments);
    }
  }

  (function visit(node) {
    if (node.type === "mod_item") addChild(node);
    else if (node.type === "use_declaration") addUse(node);
    else if (node.childCount === 0) tokens.push(node);
    else node.children.forEach(visit);
  })(body);
  module.references.push(...joinPaths(tokens));
  return module;
}

/** Returns each leaf of a `use` tree, with its full path and the name that it binds. */
function flattenUseTree(node, prefix) {
  const append = (pathNode) => [...prefix, ...(pathNode?.text.split(/\s*::\s*/) ?? [])];
  const getField = (name) => node.childForFieldName(name);
  switch (node.type) {
    case "use_list":
      return node.namedChildren.flatMap((child) => flattenUseTree(child, prefix));
    case "scoped_use_list":
      return flattenUseTree(getField("list"), append(getField("path")));
    case "use_as_clause":
      return [{ segments: append(getField("path")), name: getField("alias").text }];
    case "use_wildcard":
      return [{ segments: append(node.firstNamedChild), name: "*" }];
    default:
      return [{ segments: append(node), name: append(node).findLast((name) => name !== "self") }];
  }
}

/** Reads paths from tokens rather than from the tree, because macro arguments have no tree. */
function joinPaths(tokens) {
  const paths = [];
  tokens.forEach((token, index) => {
    const previous = tokens[index - 1]?.type;
    if (!SEGMENT_TYPES.has(token.type) || previous === "." || previous === "fn") return;
    if (previous !== "::") paths.push([token.text]);
    else if (SEGMENT_TYPES.has(tokens[index - 2]?.type)) paths.at(-1)?.push(token.text);
  });
  return paths;
}

/** Returns a module, `{ isItem, file }`, or undefined for a local or external name. */
function resolvePath(module, segments, ancestors = []) {
  let target = module;
  for (const name of segments) {
    target = resolveName(target, name, ancestors);
    if (!target || target.isItem) break;
  }
  return target;
}

/** `ancestors` holds the look-ups in progress, since aliases and globs can be circular. */
function resolveName(module, name, ancestors) {
  if (name === "self") return module;
  if (name === "super") return module.parent;
  if (name === "crate") return module.parent ? resolveName(module.parent, name) : module;
  if (module.children.has(name)) return module.children.get(name);
  if (module.itemNames.has(name)) return { isItem: true, file: module.file };
  if (ancestors.some((lookup) => lookup.module === module && lookup.name === name)) return;
  const alias = module.aliases.get(name);
  const candidates = alias ? [alias] : module.globs.map((glob) => [...glob, name]);
  return candidates
    .map((segments) => resolvePath(module, segments, [...ancestors, { module, name }]))
    .find(Boolean);
}
