// A released name or type cannot be taken back. After a change that is meant: `npx vitest run exports.test -u`.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import ts from "typescript";
import { expect, test } from "vitest";
import { PROJECT } from "../runtimes/programs.js";

const manifest = JSON.parse(readFileSync(join(PROJECT, "package.json"), "utf8"));
const entries = Object.entries(manifest.exports)
  .filter(([, files]) => files.types)
  .map(([path, files]) => ({ name: `restride${path.slice(1)}`, types: join(PROJECT, files.types) }));

const program = ts.createProgram(
  entries.map(({ types }) => types),
  { module: ts.ModuleKind.NodeNext, types: [] },
);
const checker = program.getTypeChecker();
const printer = ts.createPrinter({ removeComments: true });

const resolve = (symbol) => (symbol.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol);
const exportsOf = ({ types }) => checker.getExportsOfModule(checker.getSymbolAtLocation(program.getSourceFile(types)));

/** The statements at the top of the package's own files that declare `symbol`. */
function statementsOf(symbol) {
  return (symbol.declarations ?? [])
    .map((node) => (ts.isVariableDeclaration(node) ? node.parent.parent : node))
    .filter((node) => node.parent && ts.isSourceFile(node.parent) && !program.isSourceFileDefaultLibrary(node.parent));
}

/** The exported symbols and all that their types mention. */
function publicSymbols() {
  const symbols = new Set(entries.flatMap(exportsOf).map(resolve));
  function visit(node) {
    const symbol = ts.isIdentifier(node) && checker.getSymbolAtLocation(node);
    if (symbol) symbols.add(resolve(symbol));
    ts.forEachChild(node, visit);
  }
  for (const symbol of symbols) statementsOf(symbol).forEach(visit);
  return [...symbols].sort((a, b) => a.name.localeCompare(b.name, "en"));
}

/** Without what users cannot see: comments, private members, and the files that things are in. */
function print(statement) {
  return printer
    .printNode(ts.EmitHint.Unspecified, statement, statement.parent)
    .replace(/^(export )?(declare )?/, "")
    .replace(/import\("[^"]*"\)\./g, "")
    .replace(/^ *(private (?!constructor)|#private).*\n/gm, "");
}

test("the exports and their types are as in the snapshot", async () => {
  const lists = entries.map((entry) => {
    const names = exportsOf(entry).map(({ name }) => `    ${name}`);
    return [`"${entry.name}" exports`, ...names.sort(), ""].join("\n");
  });
  const declarations = publicSymbols().flatMap(statementsOf).map(print);
  await expect([...lists, ...declarations, ""].join("\n")).toMatchFileSnapshot("exports.snap");
});

test.for(entries)("$name has at run time the values that it declares, each with a doc comment", async (entry) => {
  const values = exportsOf(entry).filter(
    (symbol) =>
      resolve(symbol).flags & ts.SymbolFlags.Value && !symbol.declarations.some(ts.isTypeOnlyExportDeclaration),
  );
  const loaded = await import(entry.types.replace(/\.d\.ts$/, ".js"));
  expect(Object.keys(loaded).sort()).toEqual(values.map(({ name }) => name).sort());
  const undocumented = values.filter((symbol) => resolve(symbol).getDocumentationComment(checker).length === 0);
  expect(undocumented.map(({ name }) => name)).toEqual([]);
});
