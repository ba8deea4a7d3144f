// Which inputs each output along one axis sums, and with what weights. A weighting is plain data, so that it can go to a worker.
import { gcd } from "../../form/form.js";

export const FILTERS = ["nearest", "linear", "cubic", "lanczos", "area"] as const;
export type ResizeFilter = (typeof FILTERS)[number];

/** From `inputs` samples to `outputs`. All kinds have all fields, so that the loops over outputs see one shape of object. */
export interface Weighting {
  readonly kind: ResizeFilter | "matrix";
  readonly inputs: number;
  readonly outputs: number;
  /** Away from the ends, output j + `period` has exactly the weights of output j, for the inputs `shift` further on. */
  readonly period: number;
  readonly shift: number;
  /** A filter's curve is stretched by `width`, and is 0 from `reach` on. Both count inputs. */
  readonly width: number;
  readonly reach: number;
  /** Row-major, with a row for each output. It is empty for a filter. */
  readonly matrix: readonly number[];
}

/** Each curve is 0 from this distance on. "nearest" and "area" have none. */
const RADIUS = { nearest: 0, area: 0, linear: 1, cubic: 2, lanczos: 3 } as const;

/** Neither length is 0. */
export function resampling(kind: ResizeFilter, inputs: number, outputs: number, antialias: boolean): Weighting {
  const repeats = gcd(inputs, outputs);
  const width = antialias ? Math.max(inputs / outputs, 1) : 1;
  return {
    kind,
    inputs,
    outputs,
    period: outputs / repeats,
    shift: inputs / repeats,
    width,
    reach: RADIUS[kind] * width,
    matrix: [],
  };
}

export function mixing(inputs: number, outputs: number, matrix: readonly number[]): Weighting {
  return { kind: "matrix", inputs, outputs, period: outputs, shift: 0, width: 1, reach: 0, matrix };
}

/** No output has more inputs than this. */
export function mostTaps(weighting: Weighting): number {
  const { inputs, outputs } = weighting;
  switch (weighting.kind) {
    case "matrix":
      return inputs;
    case "nearest":
      return 1;
    case "area":
      return Math.min(inputs % outputs === 0 ? inputs / outputs : Math.ceil(inputs / outputs) + 1, inputs);
    default:
      return Math.min(Math.ceil(2 * weighting.reach), inputs);
  }
}

/** An output's inputs are [firstInput, endInput). Neither falls from one output to the next. */
export function firstInput(weighting: Weighting, output: number): number {
  const { inputs, outputs } = weighting;
  switch (weighting.kind) {
    case "matrix":
      return 0;
    case "nearest":
      return nearestInput(weighting, output);
    case "area":
      return quotient(output, inputs, outputs);
    default:
      return Math.max(
        nearestInput(weighting, output) + Math.floor(centreOf(weighting, output) - weighting.reach + 0.5),
        0,
      );
  }
}

export function endInput(weighting: Weighting, output: number): number {
  const { inputs, outputs } = weighting;
  switch (weighting.kind) {
    case "matrix":
      return inputs;
    case "nearest":
      return firstInput(weighting, output) + 1;
    case "area":
      // This rounds up, by rounding down what lies after the output's cell.
      return inputs - quotient(outputs - output - 1, inputs, outputs);
    default: {
      const end = nearestInput(weighting, output) + Math.ceil(centreOf(weighting, output) + weighting.reach - 0.5);
      // Rounding could add one more input, at the very end of the curve.
      return Math.min(end, inputs, firstInput(weighting, output) + mostTaps(weighting));
    }
  }
}

/**
 * Writes the weights of an output's inputs [first, end) to the start of `weights`. Those of a filter must still be divided
 * by their sum over all the output's inputs.
 */
export function writeWeights(
  weighting: Weighting,
  output: number,
  first: number,
  end: number,
  weights: Float64Array,
): void {
  const { inputs, outputs } = weighting;
  const count = end - first;
  switch (weighting.kind) {
    case "matrix":
      for (let i = 0; i < count; i++) weights[i] = weighting.matrix[output * inputs + first + i];
      return;
    case "nearest":
      weights[0] = 1;
      return;
    case "area":
      // The overlap of an input's cell with the output's, in units of 1 / outputs of an input.
      for (let i = 0, input = first; i < count; i++, input++)
        weights[i] =
          Math.min((input + 1) * outputs, (output + 1) * inputs) - Math.max(input * outputs, output * inputs);
      return;
    default: {
      const { kind, width } = weighting;
      const offset = first - nearestInput(weighting, output) + 0.5 - centreOf(weighting, output);
      for (let i = 0; i < count; i++) weights[i] = curve(kind, Math.abs((offset + i) / width));
    }
  }
}

/** `x` is a distance of at most the curve's radius. */
function curve(kind: ResizeFilter, x: number): number {
  if (kind === "linear") return 1 - x;
  // Keys' cubic, with a = -0.5.
  if (kind === "cubic") return x < 1 ? (1.5 * x - 2.5) * x * x + 1 : ((-0.5 * x + 2.5) * x - 4) * x + 2;
  if (Number.isInteger(x)) return x === 0 ? 1 : 0;
  const angle = Math.PI * x;
  // One sine serves for both, since sin 3a = (3 - 4 sin² a) sin a.
  const third = Math.sin(angle / 3);
  return (3 * (3 - 4 * third * third) * third * third) / (angle * angle);
}

/** The input that an output's centre lies in. Input i covers [i, i + 1). */
function nearestInput({ period, shift }: Weighting, output: number): number {
  return quotient(2 * output + 1, shift, 2 * period);
}

/**
 * How far into its `nearestInput` an output's centre lies, from 0 to 1. Counting from there keeps its digits on an axis of any
 * length, and makes every period round alike.
 */
function centreOf({ period, shift }: Weighting, output: number): number {
  return remainder(2 * output + 1, shift, 2 * period) / (2 * period);
}

/** floor(a × b / c), exactly. */
function quotient(a: number, b: number, c: number): number {
  const product = a * b;
  return Number.isSafeInteger(product) ? Math.floor(product / c) : Number((BigInt(a) * BigInt(b)) / BigInt(c));
}

/** What `quotient` leaves over, exactly. */
function remainder(a: number, b: number, c: number): number {
  const product = a * b;
  return Number.isSafeInteger(product)
    ? product - Math.floor(product / c) * c
    : Number((BigInt(a) * BigInt(b)) % BigInt(c));
}
