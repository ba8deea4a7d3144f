// Does a case's calls on stored data. An array is first put in a store or in chunks, as some slice of a larger one.
import * as restride from "../../src/index.js";
import * as stored from "../../src/stored.js";
import { noise } from "../conformance/bytes.js";
import { recordingChunks } from "../stored/chunks.js";
import { recordingStore } from "../stored/stores.js";
import { same, sameBytes } from "./compare.js";
import { Random } from "./random.js";
import { TYPES, product, progression } from "./reference/dtypes.js";

const { concat, copy, pad, view } = restride;

/** An array is cut into about this many chunks or blocks at most. */
const MOST_BLOCKS = 60;
/** A larger array lies in its storage without steps, which would multiply its size. */
const MOST_SPREAD = 5000;

const isShaped = (value) => typeof value === "object" && "shape" in value && "transpose" in value;
const zeros = (dtype: string, shape: readonly number[]) =>
  view(new Uint8Array(product(shape) * TYPES[dtype].bytes), { dtype, shape });

/** The shape of a larger array, and the function that picks one of `shape` from it. */
function anyEmbedding(random: Random, shape: readonly number[]) {
  const order = random.shuffled(progression(shape.length));
  let room = MOST_SPREAD / Math.max(product(shape), 1);
  const picks = order.map((axis) => {
    const [step, start] = room >= 8 ? [random.pick([1, 1, 2, 3]), random.below(3)] : [1, 0];
    const stop = start + shape[axis] * step;
    room /= (stop + 1) / Math.max(shape[axis], 1);
    return { length: stop + Number(room >= 8 && random.chance(0.5)), pick: { start, stop, step } };
  });
  if (room >= 4 && shape.length < 32 && random.chance(0.3))
    picks.splice(random.below(picks.length + 1), 0, { length: 3, pick: random.below(3) });
  const flips = order.filter(() => random.chance(0.3));
  function pickFrom(whole) {
    const picked = whole
      .slice(...picks.map(({ pick }) => pick))
      .transpose(progression(shape.length).map((axis) => order.indexOf(axis)));
    return flips.length > 0 ? picked.flip(flips) : picked;
  }
  return { shape: picks.map(({ length }) => length), pickFrom };
}

function anyChunkShape(random: Random, shape: readonly number[]) {
  const chunkShape = shape.map((length) => Math.max(length, 1));
  let cuts = MOST_BLOCKS;
  for (const axis of random.shuffled(progression(shape.length))) {
    const count = random.size(Math.floor(cuts));
    chunkShape[axis] = Math.ceil(chunkShape[axis] / count) + Number(product(shape) < MOST_SPREAD && random.chance(0.2));
    cuts /= count;
  }
  return chunkShape;
}

/** A chunk that is cut to the array, in any of the forms that `read` may give. */
function anyForm(random: Random, chunk, chunkShape: number[]) {
  const { dtype, shape } = chunk;
  if (shape.length > 0 && random.chance(0.5))
    chunk = pad(
      chunk,
      shape.map((length, axis) => [0, chunkShape[axis] - length]),
      { mode: "edge" },
    );
  const form = random.below(4);
  if (form === 0) return chunk.toTypedArray();
  if (form === 1) return restride.pack(chunk, { byteOrder: "little" });
  if (form === 2 && shape.length > 0) return concat([chunk.slice({ stop: 1 }), chunk.slice({ start: 1 })]);
  const other = view(new Uint8Array(chunk.byteLength), { dtype, shape: chunk.shape, order: "F", byteOrder: "big" });
  copy(chunk, other);
  return other;
}

/**
 * The array's elements in storage. `inMemory` is the same elements where they lie, and `checkRest` throws if any other
 * has changed.
 */
function stow(random: Random, given, mayBeBigEndian: boolean) {
  const array = isShaped(given) ? given : view(given);
  const { dtype } = array;
  const { shape, pickFrom } = anyEmbedding(random, array.shape);
  const bytes = noise(product(shape) * TYPES[dtype].bytes, random.below(100));
  const options = {
    dtype,
    shape,
    order: random.pick(["C", "F"]),
    byteOrder: mayBeBigEndian ? random.maybe("big") : undefined,
  };
  const whole = view(bytes, options);
  const inMemory = pickFrom(whole);
  copy(array, inMemory);
  const before = bytes.slice();
  function checkRest() {
    copy(inMemory, pickFrom(view(before, options)));
    sameBytes("the rest of the storage", bytes, before);
  }
  if (random.chance(0.5)) {
    const least = Math.ceil(bytes.length / MOST_BLOCKS) + 1;
    const limits = {
      maxBytes: least * random.size(2 * MOST_BLOCKS),
      gapBytes: bytes.length < MOST_SPREAD ? random.pick([0, 40, Infinity]) : 4096,
    };
    return {
      array: pickFrom(stored.storedView({ ...recordingStore(bytes, random.chance(0.5)), limits }, options)),
      inMemory,
      checkRest,
    };
  }
  const chunkShape = anyChunkShape(random, shape);
  const present = (chunk) => anyForm(random, chunk, chunkShape);
  const { chunks } = recordingChunks(whole, chunkShape, { present, cacheBytes: random.pick([0, 0, 100, 2 ** 30]) });
  return { array: pickFrom(chunks), inMemory, checkRest };
}

/** The functions that `restride/stored` can stand in for. */
export function throughStorage(seed: number) {
  const random = new Random(seed, false);
  const anyOptions = () => ({ concurrency: random.maybe(1, 2, 5) });
  // Bare bytes do not match a big-endian side.
  const sourceOf = (array, other?) => stow(random, array, other === undefined || isShaped(other)).array;

  async function byBlocks(source) {
    const joined = zeros(source.dtype, source.shape);
    const blockBytes = 16 + Math.ceil(source.byteLength / random.size(MOST_BLOCKS));
    let bytes = 0;
    for await (const { start, view } of stored.blocks(sourceOf(source), { ...anyOptions(), blockBytes })) {
      copy(view, joined.slice(...start.map((index, axis) => ({ start: index, stop: index + view.shape[axis] }))));
      bytes += view.byteLength;
    }
    same("the bytes of the blocks", bytes, source.byteLength);
    return joined;
  }

  /** `convert` is absent for a copy. */
  async function move(source, target, convert?) {
    const options = { ...anyOptions(), convert };
    const way = random.pick([
      ...(isShaped(source) ? ["load", "load"] : []),
      ...(isShaped(target) ? ["save"] : []),
      ...(isShaped(source) && isShaped(target) ? ["both", "both", "blocks"] : []),
    ]);
    if (way === "load") return void (await stored.load(sourceOf(source, target), { ...options, into: target }));
    if (way === "blocks") source = await byBlocks(source);
    if (way === "blocks" || way === undefined)
      return convert ? restride.convert(source, target, convert) : copy(source, target);
    const { array, inMemory, checkRest } = stow(random, target, isShaped(source));
    await stored.save(way === "both" ? sourceOf(source) : source, array, options);
    checkRest();
    copy(inMemory, target);
  }

  return {
    copy: (source, target) => move(source, target),
    convert: (source, target, options = {}) =>
      typeof target === "string"
        ? stored.load(sourceOf(source), { dtype: target, convert: options })
        : move(source, target, options),
    reduce: (source, options) => stored.reduce(sourceOf(source), { ...options, ...anyOptions() }),
    minMax: (source, options) => stored.minMax(sourceOf(source), { ...options, ...anyOptions() }),
    histogram: (source, options) => stored.histogram(sourceOf(source), { ...options, ...anyOptions() }),
    gather: (base, indices, options) =>
      stored.gather(sourceOf(base, options?.into), indices, { ...options, ...anyOptions() }),
  };
}
