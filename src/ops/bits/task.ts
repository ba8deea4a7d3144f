// From a checked call of `unpackBits` or `packBits` to the engine's work.
import { DTYPES } from "../../core/dtypes.js";
import { type AnyShaped, boxOf, partsOf } from "../../describe/shaped.js";
import { StridedView, denseLike } from "../../describe/view.js";
import type { Executor } from "../../exec/executor.js";
import { elementCount, isDense } from "../../form/strides.js";
import type { Codec } from "../../kernels/bits/codec.js";
import { bitsNest, withGuardsApart } from "../../kernels/bits/family.js";
import { copyNest } from "../../kernels/copy/family.js";
import { field } from "../../kernels/copy/fields.js";
import type { Backing } from "../../memory/backing.js";
import { readFirst } from "../../move/read-first.js";
import { type ElementType, stridedTask, swapBetween } from "../../move/tasks.js";
import type { Axis } from "../../nest/axis.js";
import type { Nest } from "../../nest/nest.js";
import { type Formula, type Recipe, forPresentValues } from "../convert/recipe.js";
import { convertNest, isCopy, isPlain } from "../convert/task.js";
import type { Packing } from "./checks.js";

/** A call whose arguments have been checked. */
export interface BitsRequest {
  readonly packed: Backing;
  readonly packing: Packing;
  /** The source if it `encodes`, and else the target. */
  readonly values: AnyShaped;
  readonly recipe: Recipe;
  readonly encodes: boolean;
  /** Whether `packed` is a new array, which the user has not seen. */
  readonly isFresh: boolean;
}

/**
 * The nanoseconds for one sample, from which a pool chooses its number of shares. Higher splits work too small to gain;
 * lower leaves threads idle. Measure with `npm run bench -- bits`.
 */
const SAMPLE_COST = 0.3;

/** All that it reads counts as read first. */
export function runBits(executor: Executor, caller: string, request: BitsRequest): void {
  const { packed, packing, values, encodes } = request;
  const parts = partsOf(values);
  if (parts.length === 0) return;
  const recipe = forPresentValues(request.recipe, request.recipe.factors);
  const firstByte = Math.floor(packing.at / 8);
  const bytes = denseLike(
    { element: DTYPES.uint8, bigEndian: false, lengths: [packing.byteLength - firstByte] },
    packed,
    firstByte,
  );
  const views = parts.map(({ view }) => view);
  const sources = encodes ? views : [bytes];

  readFirst(executor, caller, [...sources, ...recipe.factors], encodes ? [bytes] : views, (safeExecutor, inputs) => {
    const { backing, at } = encodes ? bytes : inputs[0];
    // To the engine the samples are a view of words, whose address and strides count bits.
    const elements = { backing, element: packing.element, bigEndian: false, readOnly: false };
    const samples = new StridedView(elements, 8 * at + (packing.at % 8), values.lengths, packing.strides);
    const factors = inputs.slice(sources.length);
    const ownsGaps = encodes && (request.isFresh || isDense(samples, packing.bits, "C"));
    parts.forEach(({ corner, view }, i) => {
      const inBox = (whole: StridedView): StridedView => (view === values ? whole : boxOf(whole, corner, view.lengths));
      const operands = encodes ? [inputs[i], inBox(samples)] : [inBox(samples), view];
      runPart(safeExecutor, request, recipe, operands.concat(factors.map(inBox)), ownsGaps);
    });
  });
}

/**
 * The operands are the source, the target and the factors. With `ownsGaps`, the bits between the samples may be
 * overwritten.
 */
function runPart(
  executor: Executor,
  request: BitsRequest,
  recipe: Recipe,
  operands: readonly StridedView[],
  ownsGaps: boolean,
): void {
  const { packed, packing, values, encodes } = request;
  const { bits, signed, big, element } = packing;
  const [source, target] = operands;
  // Packing bools to one bit needs no conversion: the codec saturates, which gives 1 for any byte but 0.
  const isMask = bits === 1 && !signed && values.dtype === "bool" && isPlain(recipe);
  const isAlone = !encodes || executor.shareCount(Infinity, [source.backing, packed]) === 1;
  const settings = {
    codec: { bits, signed, big, signedWords: element.kind === "signed", encodes, ownsGaps: ownsGaps && isAlone },
    copies: isMask || isCopy(source, target, recipe),
    formula: recipe.formula,
  };
  const task = stridedTask(samplesNest, settings, source.lengths, operands);
  const count = isAlone ? 1 : executor.shareCount(SAMPLE_COST * elementCount(source.lengths), [packed]);
  if (count === 1) return executor.run(task);
  for (const { nest, offsets } of withGuardsApart(task.nest, count))
    executor.run({
      nest,
      backings: task.backings,
      addresses: task.addresses.map((address, i) => address + offsets[i]),
    });
}

interface SampleSettings {
  readonly codec: Codec;
  /** Whether the words that hold the samples are copied, and not converted. */
  readonly copies: boolean;
  readonly formula: Formula;
}

function samplesNest(axes: Axis[], types: readonly ElementType[], { codec, copies, formula }: SampleSettings): Nest {
  if (!copies) return bitsNest(convertNest(axes, types, { formula, inPlace: false, typed: false }), codec);
  // Make the op without the axes, so that it copies one word. Given strides that count bits, `copyNest` could take them
  // for bytes, and join words into longer runs.
  const [source, target] = types;
  const { op } = copyNest([], [field(0, 0, source.element.bytes, swapBetween(source, target))]);
  return bitsNest({ axes, op }, codec);
}
