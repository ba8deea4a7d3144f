// Lets a user's bundler drop the top-level declarations of dist/ that a program does not use. A bundler keeps every
// initialiser that might have a side effect, and esbuild suspects even `8 * 1024`. None in src/ has one, so arithmetic is
// replaced by its result, and any other suspect is wrapped in a call that is marked as pure.
import { runInNewContext } from "node:vm";
import { transform } from "esbuild";
import ts from "typescript";

const MARK = "/*@__PURE__*/";
/** Minifying drops comments, so this name stands in for the mark until then. Its equal length keeps the source map right. */
const STAND_IN = "__MARKED_PURE";

/**
 * Whether it is arithmetic on literals and known constants.
 * @param {ts.Node} node
 * @param {Record<string, number>} numbers
 * @returns {boolean}
 */
function isNumber(node, numbers) {
  if (ts.isBinaryExpression(node)) return isNumber(node.left, numbers) && isNumber(node.right, numbers);
  if (ts.isParenthesizedExpression(node)) return isNumber(node.expression, numbers);
  if (ts.isPrefixUnaryExpression(node)) return isNumber(node.operand, numbers);
  return ts.isNumericLiteral(node) || (ts.isIdentifier(node) && Object.hasOwn(numbers, node.text));
}

/**
 * Whether every bundler can see that it has no side effect. `Infinity` does not count, since it is minified to `1/0`.
 * @param {ts.Node} node
 * @returns {boolean}
 */
function isInert(node) {
  if (ts.isParenthesizedExpression(node)) return isInert(node.expression);
  if (ts.isArrayLiteralExpression(node)) return node.elements.every(isInert);
  if (ts.isObjectLiteralExpression(node)) return node.properties.every(isInert);
  if (ts.isPropertyAssignment(node)) return isInert(node.name) && isInert(node.initializer);
  if (ts.isClassExpression(node)) return node.members.every(isInert);
  if (ts.isPropertyDeclaration(node)) return !(ts.getCombinedModifierFlags(node) & ts.ModifierFlags.Static);
  if (ts.isFunctionLike(node)) return !node.name || !ts.isComputedPropertyName(node.name);
  return ts.isShorthandPropertyAssignment(node) || (ts.isToken(node) && node.getText() !== "Infinity");
}

/**
 * Replaces each constant by its value, and wraps every other initialiser that is not inert. Lines keep their numbers.
 * @param {string} code
 */
function withStandIns(code) {
  const file = ts.createSourceFile("chunk.js", code, ts.ScriptTarget.Latest, true);
  /** @type {Record<string, number>} */
  const numbers = {};
  let [result, copied] = ["", 0];
  for (const statement of file.statements.filter(ts.isVariableStatement))
    for (const { name, initializer } of statement.declarationList.declarations) {
      if (!initializer) continue;
      let text = initializer.getText();
      // The bundler has made every declaration a `var`. Constants are known by their capitals.
      if (/^[A-Z]/.test(name.getText()) && isNumber(initializer, numbers))
        text = String((numbers[name.getText()] = Number(runInNewContext(text, { ...numbers }))));
      else if (!isInert(initializer)) text = `${STAND_IN}(() => (${text}))()`;
      result += code.slice(copied, initializer.getStart()) + text;
      copied = initializer.end;
    }
  return result + code.slice(copied);
}

/**
 * @param {string} code
 * @param {import("esbuild").TransformOptions} options
 */
export async function minifyAsPure(code, options) {
  const result = await transform(withStandIns(code), options);
  return { code: result.code.replaceAll(STAND_IN, MARK), map: result.map };
}
