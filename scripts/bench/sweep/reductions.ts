// Random reductions over any axes, and arrays accumulated into others.
import { view } from "../../../src/index.js";
import { product } from "../task.js";
import type { ElementType } from "../workload.js";
import { type Maker, denseStrides, isFloat, limitsOf, randomShape, randomSide, widthOf } from "./case.js";
import { nestedLoop } from "./loops.js";

const DTYPES: ElementType[] = ["uint8", "int16", "uint16", "int32", "float32", "float32", "float64"];

/** The code that takes `x` into the variable named after the op. */
const UPDATES = { add: "add += x;", min: "if (x < min) min = x;", max: "if (x > max) max = x;" };
type Op = keyof typeof UPDATES;

/** What a result holds before its first element. With `ignore`, that is what it must hold if it gets none. */
function startOf(op: Op, dtype: ElementType, ignore?: number): number {
  if (op === "add") return 0;
  if (ignore !== undefined) return isFloat(dtype) ? NaN : ignore;
  const [least, most] = limitsOf(dtype);
  return op === "min" ? most : least;
}

/** As UPDATES, for a result that starts as `startOf` says. */
function updateOf(op: Op, dtype: ElementType, ignore?: number): string {
  if (op === "add" || ignore === undefined) return UPDATES[op];
  const isNoBetter = op === "min" ? "x >= min" : "x <= max";
  return `if (!(${isNoBetter})${isFloat(dtype) ? "" : ` || ${op} === ${ignore}`}) ${op} = x;`;
}

const reduction: Maker = (random, bytes, alloc) => {
  const dtype = random.pick(DTYPES);
  const ops = random.pick<Op[]>([["add"], ["add"], ["min"], ["max"], ["min", "max"], ["min", "max"]]);
  const shape = randomShape(random, bytes / widthOf(dtype));
  const source = randomSide(random, alloc, dtype, shape);
  const surely = random.below(shape.length);
  const axis = [...shape.keys()].filter((each) => each === surely || random.chance(0.3));
  const ignore = random.chance(0.2) ? source.array[0] : undefined;
  const kept = shape.map((length, each) => (axis.includes(each) ? 1 : length));
  const strides = denseStrides(kept).map((stride, each) => (axis.includes(each) ? 0 : stride));
  const outputs = ops.map((op) => alloc(op === "add" ? "float64" : dtype, product(kept)));
  const into = view(outputs[0], { shape: shape.filter((_, each) => !axis.includes(each)) });
  const updates = ops.map((op) => updateOf(op, dtype, ignore)).join(" ");
  const results = ops.map((op, k) => [op, { array: outputs[k], strides, access: "update" }]);
  const ignoring = ignore === undefined ? "" : ", ignoring a value";
  return {
    name: `${ops.join(" and ")} of [${shape.join(", ")}] of ${source.name} over axes ${axis.join(", ")}${ignoring}`,
    bytes: product(shape) * widthOf(dtype),
    library({ copy, minMax, reduce }) {
      if (ops.length === 1) return void reduce(source.view, { op: ops[0], axis, ignore, into });
      const { min, max } = minMax(source.view, { axis, ignore });
      copy(min, outputs[0]);
      copy(max, outputs[1]);
    },
    loop: nestedLoop(
      shape,
      { x: source, ...Object.fromEntries(results) },
      ignore === undefined ? updates : `if (x !== ${ignore}) { ${updates} }`,
      { before: ops.map((op) => `${op}s.fill(${startOf(op, dtype, ignore)});`).join(" ") },
    ),
    outputs,
    tolerance: ops[0] === "add" && isFloat(dtype) ? {} : undefined,
  };
};

const accumulation: Maker = (random, bytes, alloc) => {
  const [dtype, op] = [random.pick(DTYPES), random.pick<Op>(["add", "add", "min", "max"])];
  const shape = randomShape(random, bytes / widthOf(dtype));
  const [source, target] = [0, 1].map(() => randomSide(random, alloc, dtype, shape));
  return {
    name: `accumulate [${shape.join(", ")}] of ${source.name} into ${target.name} by ${op}`,
    bytes: product(shape) * widthOf(dtype),
    library: ({ accumulate }) => accumulate(source.view, target.view, { op }),
    loop: nestedLoop(shape, { x: source, [op]: { ...target, access: "update" } }, UPDATES[op]),
    outputs: [target.array],
  };
};

export const randomReduction: Maker = (random, bytes, alloc) =>
  (random.chance(0.8) ? reduction : accumulation)(random, bytes, alloc);
