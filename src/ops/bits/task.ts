// From a checked call of `unpackBits` or `packBits` to the engine's work.
import { DTYPES } from "../../core/dtypes.js";
import { type AnyShaped, type Part, boxOf, partsOf } from "../../describe/shaped.js";
import { elementCount, isDense } from "../../form/strides.js";
import { StridedView, freshView } from "../../describe/view.js";
import type { Executor, Task } from "../../exec/executor.js";
import { moveView } from "../../move/views.js";
import { copyNest } from "../../kernels/copy/family.js";
import { field } from "../../kernels/copy/fields.js";
import { Backing } from "../../memory/backing.js";
import { SOURCE, TARGET, axis } from "../../nest/axis.js";
import { bitsNest, withGuardsApart } from "../../kernels/bits/family.js";
import { KEYS, cached } from "../../plan/cache.js";
import { type Recipe, forPresentValues, mapFactors } from "../convert/options.js";
import { convertTask, isCopy } from "../convert/task.js";
import { mayShareBytes } from "../copy-view.js";
import type { Packing } from "./checks.js";

/** Its arguments are in order. */
export interface BitsRequest {
  readonly packed: Backing;
  readonly packing: Packing;
  /** The source if it `encodes`, and else the target. */
  readonly values: AnyShaped;
  readonly recipe: Recipe;
  readonly encodes: boolean;
  /** Whether no one else has `packed` yet. */
  readonly isFresh: boolean;
}

/** In nanoseconds, for choosing how many blocks a pool gets. */
const SAMPLE_COST = 0.3;

let nowhere: Backing | undefined;

/** All that it reads counts as read first, so what it may also write is copied. */
export function runBits(executor: Executor, caller: string, request: BitsRequest): void {
  const { packed, packing, values, recipe, encodes } = request;
  let parts = partsOf(values);
  if (parts.length === 0) return;
  if (recipe.factors.some(isAlsoUsed) || parts.some(({ view }) => view.backing.memory === packed.memory)) {
    const first = Math.floor(packing.at / 8);
    const elements = { backing: packed, element: DTYPES.uint8, bigEndian: false, readOnly: false };
    const bytes = new StridedView(elements, first, [packing.byteLength - first], [1]);
    const written = encodes ? [bytes] : parts.map(({ view }) => view);
    const apart = (read: StridedView): StridedView =>
      written.some((each) => mayShareBytes(read, each)) ? copyOf(executor, caller, read) : read;

    request = { ...request, recipe: mapFactors(recipe, apart) };
    if (encodes) parts = parts.map((each) => ({ ...each, view: apart(each.view) }));
    const copy = encodes ? bytes : apart(bytes);
    if (copy !== bytes) request = { ...request, packed: copy.backing, packing: { ...packing, at: packing.at % 8 } };
  }
  request = { ...request, recipe: forPresentValues(request.recipe) };
  for (const each of parts) runPart(executor, request, each);

  function isAlsoUsed({ backing: { memory } }: StridedView): boolean {
    return encodes ? memory === packed.memory : parts.some(({ view }) => view.backing.memory === memory);
  }
}

function runPart(executor: Executor, request: BitsRequest, { corner, view }: Part): void {
  const { packed, packing, values, encodes } = request;
  const { bits, signed, big, element, strides } = packing;
  const { lengths } = view;
  const inBox = (whole: StridedView): StridedView => boxOf(whole, corner, lengths);

  // The conversion is made for words whose addresses count bits, and so carries those along.
  const backing = (nowhere ??= Backing.over(new Uint8Array(0)));
  const whole = new StridedView(
    { backing, element, bigEndian: false, readOnly: false },
    packing.at,
    values.lengths,
    strides,
  );
  const [words, recipe] = view === values ? [whole, request.recipe] : [inBox(whole), mapFactors(request.recipe, inBox)];
  const [source, target] = encodes ? [view, words] : [words, view];
  const conversion = { source, target, recipe };
  // A bool saturates to one bit as it converts: to 1 unless it is 0.
  const isMask = bits === 1 && !signed && view.dtype === "bool" && recipe.factors.length === 0;
  const {
    nest: inner,
    backings,
    addresses,
  } = isMask || isCopy(conversion) ? wordTask(source, target) : convertTask(conversion);
  backings[encodes ? TARGET : SOURCE] = packed;

  const isAlone = !encodes || executor.shareCount(Infinity, [view.backing, packed]) === 1;
  const ownsGaps = encodes && isAlone && (request.isFresh || isDense(whole, bits, "C"));
  const nest = bitsNest(inner, { bits, signed, big, signedWords: element.kind === "signed", encodes, ownsGaps });
  const count = isAlone ? 1 : executor.shareCount(SAMPLE_COST * elementCount(lengths), [packed]);
  if (count === 1) return executor.run({ nest, backings, addresses });
  for (const { nest: turn, offsets } of withGuardsApart(nest, count))
    executor.run({ nest: turn, backings, addresses: addresses.map((address, i) => address + offsets[i]) });
}

/** As `viewTask`, but its op stays one word, whatever the strides seem to allow. */
function wordTask(source: StridedView, target: StridedView): Task {
  const { lengths, element } = source;
  const swap = source.bigEndian === target.bigEndian ? 1 : element.bytes;
  const nest = cached([KEYS.bits, element.bytes, swap, ...lengths, ...source.strides, ...target.strides], () => ({
    axes: lengths.map((count, i) => axis(count, source.strides[i], target.strides[i])),
    op: copyNest([], [field(0, 0, element.bytes, swap)]).op,
  }));
  return { nest, backings: [source.backing, target.backing], addresses: [source.at, target.at] };
}

/** What the view repeats is copied once. */
function copyOf({ now }: Executor, caller: string, view: StridedView): StridedView {
  const lengths = view.lengths.map((length, i) => (view.strides[i] ? length : 1));
  const copy = freshView(caller, view.dtype, lengths);
  moveView(now, view.withGeometry({ at: view.at, lengths, strides: view.strides }), copy);
  return copy.broadcastTo(view.lengths) as StridedView;
}
