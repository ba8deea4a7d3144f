// The `@example` in the doc comment of each exported function and class, as an editor shows it to a user.
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import ts from "typescript";
import { afterAll, expect, test } from "vitest";
import { COMMANDS, execute } from "../runtimes/process.js";
import { PROJECT } from "../runtimes/programs.js";
import { moduleOf, readPage } from "./blocks.js";

const entries = Object.keys(JSON.parse(readPage("package.json")).exports)
  .filter((path) => !path.endsWith(".json"))
  .map((path) => ({
    entry: `restride${path.slice(1)}`,
    file: join(PROJECT, "dist", `${path.slice(2) || "index"}.d.ts`),
  }));
const program = ts.createProgram(
  entries.map(({ file }) => file),
  { module: ts.ModuleKind.NodeNext, types: [] },
);
const checker = program.getTypeChecker();

const exported = entries.flatMap(({ entry, file }) =>
  checker.getExportsOfModule(checker.getSymbolAtLocation(program.getSourceFile(file))).flatMap((alias) => {
    const symbol = alias.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(alias) : alias;
    if (!(symbol.flags & ts.SymbolFlags.Value)) return [];
    const tags = symbol.getJsDocTags(checker).filter((tag) => tag.name === "example");
    return [{ entry, name: alias.name, examples: tags.map((tag) => ts.displayPartsToString(tag.text)) }];
  }),
);

/** An example leaves out its imports from this package. A name that two entries have is its own entry's, or else the main one's. */
function importsOf(code: string, own: string) {
  const meant = (wanted: string) =>
    exported.find(({ name, entry }) => name === wanted && entry === own) ??
    exported.find(({ name }) => name === wanted);
  const used = exported.filter((each) => each === meant(each.name) && new RegExp(`\\b${each.name}\\b`).test(code));
  return used.map(({ name, entry }) => `import { ${name} } from "${entry}";\n`).join("");
}

/** Some examples write files. */
const folder = mkdtempSync(join(tmpdir(), "restride-examples-"));
afterAll(() => rmSync(folder, { recursive: true }));

/** An example may read four bytes from the address `server`. */
const server = createServer(({ headers }, reply) => {
  const [first, last] = headers.range.match(/\d+/g).map(Number);
  const bytes = Uint8Array.of(1, 2, 3, 4).subarray(first, last + 1);
  reply.writeHead(206, { "Content-Range": `bytes ${first}-${first + bytes.length - 1}/4` }).end(bytes);
});
await once(server.listen(0, "127.0.0.1"), "listening");
const SERVER = `const server = "http://127.0.0.1:${(server.address() as AddressInfo).port}/";\n`;
afterAll(() => void server.close());

test("every function and class of every entry has an example that uses it", () => {
  expect(new Set(exported.map(({ entry }) => entry)).size).toBe(entries.length);
  const without = exported.filter(({ name, examples }) => !examples.some((code) => code.includes(name)));
  expect(without.map(({ name }) => name)).toEqual([]);
});

test.for(exported)("the example of $name in $entry prints what it says", async ({ entry, name, examples }) => {
  for (const code of examples) {
    const stated = [...code.matchAll(/console\.log.* \/\/ (.*)/g)].map(([, line]) => line);
    const file = fileURLToPath(moduleOf(`example of ${name}`, importsOf(code, entry) + SERVER + code));
    const printed = await execute(folder, [...COMMANDS.node(), file]);
    expect(printed.trim().split("\n")).toEqual(stated);
  }
});
