// An engine skims each function on import, and parses it again on its first call. One in parentheses it compiles at
// once, which takes about half as long in all. So the functions that nearly every first call runs are put in them.
import { Session } from "node:inspector/promises";
import ts from "typescript";

/**
 * The names of the functions that typical first calls run, but the import does not.
 * @param {string} entry The URL of the main entry, not yet minified.
 */
export async function firstCalled(entry) {
  const session = new Session();
  session.connect();
  await session.post("Profiler.enable");
  await session.post("Profiler.startPreciseCoverage", { callCount: true });
  async function calledSince() {
    const { result } = await session.post("Profiler.takePreciseCoverage");
    const functions = result.flatMap(({ url, functions }) => (url.includes("/engine-") ? functions : []));
    return functions.flatMap(({ functionName, ranges }) => (ranges[0].count > 0 ? functionName : []));
  }

  const { convert, copy, view } = await /** @type {Promise<typeof import("../src/index.js")>} */ (import(entry));
  const onImport = await calledSince();
  const pixels = view(new Uint8Array(256 * 256 * 4), { shape: [256, 256, 4] });
  copy(pixels.flip(0).transpose(1, 0, 2), new Uint8Array(256 * 256 * 4));
  convert(pixels.slice(null, null, { stop: 3 }).transpose(2, 0, 1), new Float32Array(3 * 256 * 256), { scale: 0.5 });
  const called = await calledSince();
  session.disconnect();
  return new Set(called.filter((name) => !onImport.includes(name)));
}

/**
 * Puts those of the top-level functions in parentheses. Lines keep their numbers.
 * @param {string} code
 * @param {ReadonlySet<string>} names
 */
export function markEager(code, names) {
  const file = ts.createSourceFile("chunk.js", code, ts.ScriptTarget.Latest, true);
  const safe = new Set(names);
  // A function in parentheses is not hoisted, so one that may be stored in a constant stays as it is.
  (function dropStored(/** @type {ts.Node} */ node) {
    if (ts.isFunctionLike(node) || ts.isExportDeclaration(node)) return;
    if (ts.isIdentifier(node)) safe.delete(node.text);
    ts.forEachChild(node, dropStored);
  })(file);

  const marked = file.statements.map((statement) => {
    const name = ts.isFunctionDeclaration(statement) ? statement.name?.text : undefined;
    if (!name || !safe.has(name)) return statement.getFullText();
    const before = code.slice(statement.pos, statement.getStart());
    return `${before}var ${name} = (${statement.getText().replace(name + "(", "(")});`;
  });
  return marked.join("") + file.endOfFileToken.getFullText();
}
