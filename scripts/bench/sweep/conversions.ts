// Random conversions, with factors for the whole or along any axis.
import { type ConvertOptions, prepareConvert, view } from "../../../src/index.js";
import { product } from "../task.js";
import { type ElementType, allocPlain } from "../workload.js";
import { type Maker, denseStrides, isFloat, limitsOf, randomShape, randomSide, values, widthOf } from "./case.js";
import { type Operand, nestedLoop } from "./loops.js";
import type { Random } from "../random.js";

const PAIRS: [from: ElementType, to: ElementType][] = [
  ["uint8", "float32"],
  ["int8", "float32"],
  ["int16", "float32"],
  ["uint16", "float32"],
  ["int32", "float32"],
  ["int32", "float64"],
  ["float32", "float32"],
  ["float32", "float64"],
  ["float64", "float32"],
  ["float64", "float64"],
  ["float32", "uint8"],
  ["float32", "int8"],
  ["float32", "int16"],
  ["float64", "int32"],
  ["uint16", "uint8"],
  ["int16", "uint8"],
  ["uint8", "uint16"],
];

const OPERATORS = { subtract: "-", scale: "*", bias: "+" };
type Step = keyof typeof OPERATORS;
const STEPS: Step[][] = [[], ["scale"], ["scale"], ["scale", "bias"], ["subtract", "scale"]];

/** The same arithmetic for the library and for a loop. */
export interface Factors {
  name: string;
  options: ConvertOptions;
  operands: Record<string, Operand>;
  /** The result for the variable `x`, before any rounding. */
  code: string;
}

/** Factors that take values of up to `from` to about `to`: numbers, lists along an axis, or views to broadcast. */
export function randomFactors(random: Random, shape: number[], from: number, to: number): Factors {
  const steps = random.pick(STEPS);
  const form = random.pick(["numbers", "numbers", "lists", "lists", "views"]);
  const axis = random.below(shape.length);
  const lengths = shape.map((length, each) =>
    form !== "numbers" && (each === axis || (form === "views" && random.chance(0.3))) ? length : 1,
  );
  const strides = denseStrides(lengths).map((stride, each) => (lengths[each] > 1 ? stride : 0));
  const factors: Factors = { name: "", options: {}, operands: {}, code: "x" };
  if (!steps.length) return factors;
  for (const step of steps) {
    const size = { subtract: from / 4, scale: to / from, bias: to / 4 }[step];
    const array = Float32Array.from(values(allocPlain, "float32", product(lengths)), (x) =>
      step === "subtract" && from > 1 ? Math.round(size * x) : size * (0.5 + x / 2),
    );
    factors.options[step] = form === "numbers" ? array[0] : form === "lists" ? array : view(array, { shape: lengths });
    factors.operands[step] = { array, strides };
    factors.code = `(${factors.code} ${OPERATORS[step]} ${step})`;
  }
  factors.name = `, ${steps.join(" and ")} as ${form}${form === "numbers" ? "" : ` of [${lengths.join(", ")}]`}`;
  if (form === "lists") factors.options.axis = axis;
  if (random.chance(0.15)) {
    factors.options.clamp = [0, to / 2];
    factors.code = `Math.max(0, Math.min(${to / 2}, ${factors.code}))`;
    factors.name += ", clamped";
  }
  return factors;
}

export const randomConversion: Maker = (random, bytes, alloc) => {
  const [from, to] = random.pick(PAIRS);
  const width = Math.max(widthOf(from), widthOf(to));
  const shape = randomShape(random, bytes / width);
  const [source, target] = [from, to].map((dtype) => randomSide(random, alloc, dtype, shape));
  const [[least, most], [low, high]] = [from, to].map((dtype) => (isFloat(dtype) ? [0, 1] : limitsOf(dtype)));
  const { name, options, operands, code } = randomFactors(random, shape, most, high);
  const isWhole = !name && !isFloat(from);
  const rounded = isWhole ? code : `Math.round(${code})`;
  const needsNoLimits = isFloat(to) || (isWhole && least >= low && most <= high);
  const result = needsNoLimits ? code : `Math.max(${low}, Math.min(${high}, ${rounded}))`;
  return {
    name: `convert [${shape.join(", ")}] of ${source.name} to ${target.name}${name}`,
    bytes: product(shape) * width,
    library: ({ convert }) => convert(source.view, target.view, options),
    loop: nestedLoop(shape, { ...operands, x: source, y: { ...target, access: "write" } }, `y = ${result};`),
    outputs: [target.array],
    tolerance: { slack: isWhole ? 0 : 1 },
    explain: () => prepareConvert(source.view, target.view, options).explain().text,
  };
};
