// Writes the loop that a user would write for one shape. Each case gets code of its own, as it would in a program.
import type { Numbers } from "../workload.js";

/** Nobody writes an innermost loop for a pixel's channels or a point's coordinates. */
const MOST_UNROLLED = 4;

/** A variable of a loop's body. */
export interface Operand {
  /** Without one, the variable holds the index itself. */
  array?: Numbers;
  strides: number[];
  offset?: number;
  /** By default it is only read. */
  access?: "write" | "update";
  /** The code for its index on an axis, where that is not the loop's own `index`. */
  indexOn?: (axis: number, index: string) => string;
}

/** `code` sees each array under its name. */
export function compile(code: string, arrays: Record<string, Numbers | undefined>): () => void {
  const loop = new Function(...Object.keys(arrays), code);
  const list = Object.values(arrays);
  return () => void loop(...list);
}

export function innermostLoop(index: string, length: number, body: string): string {
  if (length > MOST_UNROLLED) return forLoop(index, length, body);
  return Array.from({ length }, (_, i) => `{ const ${index} = ${i}; ${body} }`).join("\n");
}

export const forLoop = (index: string, length: number, body: string) =>
  `for (let ${index} = 0; ${index} < ${length}; ${index}++) { ${body} }`;

/**
 * Loops in the order of the indices, an element at a time. An operand is loaded and stored outside the loops that
 * it does not vary in. `before` and `after` know the array of the operand `x` as `xs`.
 */
export function nestedLoop(
  shape: number[],
  operands: Record<string, Operand>,
  body: string,
  { before = "", after = "" } = {},
): () => void {
  const entries = Object.entries(operands);
  const axes = [...shape.keys()].filter((axis) => shape[axis] > 1);

  function inside(depth: number): string {
    const axis = axes[depth - 1];
    const [heads, tails] = [[], []] as string[][];
    for (const [name, { array, strides, offset = 0, access, indexOn }] of entries) {
      const at = `${name}At${depth}`;
      const step = () => `${name}At${depth - 1} + (${indexOn?.(axis, `i${axis}`) ?? `i${axis}`}) * ${strides[axis]}`;
      const lastDepth = axes.reduce((last, each, k) => (strides[each] ? k + 1 : last), 0);
      if (depth <= lastDepth) heads.push(`const ${at} = ${depth ? step() : offset};`);
      if (depth !== lastDepth) continue;
      heads.push(`let ${name} = ${access === "write" ? 0 : array ? `${name}s[${at}]` : at};`);
      if (access) tails.push(`${name}s[${at}] = ${name};`);
    }
    const loopOver = depth === axes.length - 1 ? innermostLoop : forLoop;
    const rest = depth < axes.length ? loopOver(`i${axes[depth]}`, shape[axes[depth]], inside(depth + 1)) : body;
    return [...heads, rest, ...tails].join("\n");
  }

  const arrays = Object.fromEntries(entries.map(([name, { array }]) => [`${name}s`, array]));
  return compile([before, inside(0), after].join("\n"), arrays);
}
