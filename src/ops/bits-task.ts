// From a checked call of `unpackBits` or `packBits` to the engine's work.
import { DTYPES } from "../core/dtypes.js";
import { elementCount } from "../describe/strides.js";
import { StridedView, freshView } from "../describe/view.js";
import type { Executor, Task } from "../exec/executor.js";
import { moveView } from "../exec/move-view.js";
import { copyNest } from "../kernels/copy/family.js";
import { field } from "../kernels/copy/fields.js";
import { Backing } from "../memory/backing.js";
import { SOURCE, TARGET, axis } from "../nest/axis.js";
import { bitsNest, withGuardsApart } from "../plan/bits.js";
import { KEYS, cachedNest } from "../plan/cache.js";
import type { Packing } from "./bits-checks.js";
import { type Recipe, mapFactors } from "./convert-checks.js";
import { convertTask, isCopy } from "./convert-task.js";
import { mayShareBytes } from "./copy-view.js";

/** Its arguments are in order. */
export interface BitsRequest {
  readonly packed: Backing;
  readonly packing: Packing;
  /** The source if it `encodes`, and else the target. */
  readonly values: StridedView;
  readonly recipe: Recipe;
  readonly encodes: boolean;
}

/** In nanoseconds, for choosing how many blocks a pool gets. */
const SAMPLE_COST = 0.3;

let nowhere: Backing | undefined;

/** All that it reads counts as read first. */
export function runBits(executor: Executor, caller: string, given: BitsRequest): void {
  if (given.packing.byteLength === 0) return;
  const { packed, packing, values, recipe, encodes } = withoutOverlap(executor, caller, given);
  const { bits, signed, big, element, at, strides } = packing;

  // The conversion is made for words whose strides count bits, and so carries those along.
  const backing = (nowhere ??= Backing.over(new Uint8Array(0)));
  const words = new StridedView({ backing, element, bigEndian: false, readOnly: false }, at, values.lengths, strides);
  const [source, target] = encodes ? [values, words] : [words, values];
  const request = { source, target, recipe };
  const { nest: inner, backings, addresses } = isCopy(request) ? wordTask(source, target) : convertTask(request);
  const nest = bitsNest(inner, { bits, signed, big, encodes });
  backings[encodes ? TARGET : SOURCE] = packed;

  const count = encodes ? executor.shareCount(SAMPLE_COST * elementCount(values.lengths), [values.backing, packed]) : 1;
  if (count === 1) return executor.run({ nest, backings, addresses });
  for (const { nest: part, offsets } of withGuardsApart(nest, count))
    executor.run({ nest: part, backings, addresses: addresses.map((address, i) => address + offsets[i]) });
}

/** As `viewTask`, but its op stays one word, whatever the strides seem to allow. */
function wordTask(source: StridedView, target: StridedView): Task {
  const { lengths, element } = source;
  const swap = source.bigEndian === target.bigEndian ? 1 : element.bytes;
  const nest = cachedNest([KEYS.bits, element.bytes, swap, ...lengths, ...source.strides, ...target.strides], () => ({
    axes: lengths.map((count, i) => axis(count, source.strides[i], target.strides[i])),
    op: copyNest([], [field(0, 0, element.bytes, swap)]).op,
  }));
  return { nest, backings: [source.backing, target.backing], addresses: [source.at, target.at] };
}

/** The same request, with a copy of each array that it reads and may also write. */
function withoutOverlap({ now }: Executor, caller: string, request: BitsRequest): BitsRequest {
  const { packed, packing, values, recipe, encodes } = request;
  const first = Math.floor(packing.at / 8);
  const elements = { backing: packed, element: DTYPES.uint8, bigEndian: false, readOnly: false };
  const bytes = new StridedView(elements, first, [packing.byteLength - first], [1]);

  function apart(read: StridedView): StridedView {
    if (!mayShareBytes(read, encodes ? bytes : values)) return read;
    const lengths = read.lengths.map((length, i) => (read.strides[i] ? length : 1));
    const copy = freshView(caller, read.dtype, lengths);
    moveView(now, new StridedView(read, read.at, lengths, read.strides), copy);
    return copy.broadcastTo(read.lengths) as StridedView;
  }
  const safe = { ...request, recipe: mapFactors(recipe, apart) };
  if (encodes) return { ...safe, values: apart(values) };
  const copy = apart(bytes);
  return copy === bytes ? safe : { ...safe, packed: copy.backing, packing: { ...packing, at: packing.at % 8 } };
}
