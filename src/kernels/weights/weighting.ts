// Which inputs each output along one axis sums, and with what weights. A weighting is plain data, so that it can go to a worker.

export const FILTERS = ["nearest", "linear", "cubic", "lanczos", "area"] as const;
export type ResizeFilter = (typeof FILTERS)[number];

/** From `inputs` samples to `outputs`. */
export type Weighting = { readonly inputs: number; readonly outputs: number } & (
  | { readonly kind: "nearest" | "area" }
  /** The filter's curve is stretched by `width`, in inputs. */
  | { readonly kind: "linear" | "cubic" | "lanczos"; readonly width: number }
  /** Row-major, with a row for each output. */
  | { readonly kind: "matrix"; readonly matrix: readonly number[] }
);

/** Each curve is 0 from this distance on. */
const RADIUS = { linear: 1, cubic: 2, lanczos: 3 } as const;

/** Neither length is 0. */
export function resampling(kind: ResizeFilter, inputs: number, outputs: number, antialias: boolean): Weighting {
  if (kind === "nearest" || kind === "area") return { kind, inputs, outputs };
  return { kind, inputs, outputs, width: antialias ? Math.max(inputs / outputs, 1) : 1 };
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
      return Math.min(Math.ceil(2 * RADIUS[weighting.kind] * weighting.width), inputs);
  }
}

/** An output's inputs are [firstInput, endInput). Neither falls from one output to the next. */
export function firstInput(weighting: Weighting, output: number): number {
  const { inputs, outputs } = weighting;
  switch (weighting.kind) {
    case "matrix":
      return 0;
    case "nearest":
      return quotient(2 * output + 1, inputs, 2 * outputs);
    case "area":
      return quotient(output, inputs, outputs);
    default:
      return Math.max(Math.floor(centreOf(weighting, output) - RADIUS[weighting.kind] * weighting.width + 0.5), 0);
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
      const end = Math.ceil(centreOf(weighting, output) + RADIUS[weighting.kind] * weighting.width - 0.5);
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
      const offset = first + 0.5 - centreOf(weighting, output);
      for (let i = 0; i < count; i++) weights[i] = curve(kind, Math.abs((offset + i) / width));
    }
  }
}

/** `x` is a distance of at most the curve's radius. */
function curve(kind: keyof typeof RADIUS, x: number): number {
  if (kind === "linear") return 1 - x;
  // Keys' cubic, with a = -0.5.
  if (kind === "cubic") return x < 1 ? (1.5 * x - 2.5) * x * x + 1 : ((-0.5 * x + 2.5) * x - 4) * x + 2;
  if (Number.isInteger(x)) return x === 0 ? 1 : 0;
  const angle = Math.PI * x;
  return (3 * Math.sin(angle) * Math.sin(angle / 3)) / (angle * angle);
}

/** Where an output lies among the inputs, of which input i covers [i, i + 1). */
function centreOf({ inputs, outputs }: Weighting, output: number): number {
  return ((output + 0.5) * inputs) / outputs;
}

/** floor(a × b / c), exactly. */
function quotient(a: number, b: number, c: number): number {
  const product = a * b;
  return Number.isSafeInteger(product) ? Math.floor(product / c) : Number((BigInt(a) * BigInt(b)) / BigInt(c));
}
