import { fail, invalid, show } from "../core/errors.js";
import { whileHolding } from "../core/leases.js";
import { asArrays, checkArray, checkSameShape, shapedIn } from "../describe/check-array.js";
import { type AnyRegion, type RegionLike, checkRegion } from "../describe/region.js";
import { type AnyShaped, boxOf, boxOfShaped } from "../describe/shaped.js";
import { checkNotBroadcast, freshView } from "../describe/view.js";
import { CALLING_THREAD } from "../exec/executor.js";
import { mayOverlap } from "../form/overlap.js";
import { elementCount } from "../form/strides.js";
import type { ConvertOptions } from "../ops/convert/options.js";
import type { Recipe } from "../ops/convert/recipe.js";
import { checkMatch, routeOf } from "../ops/copy.js";
import { type Blocked, outlineOf, paceOf } from "./blockwise/blocked.js";
import { FlatArray } from "./blockwise/flat.js";
import { boxesOf, wholeBox } from "./blockwise/grid.js";
import { runJobs } from "./blockwise/jobs.js";
import { chooseSteps, tileElements } from "./blockwise/tiles.js";
import { backingsOf, checkConversion, moveBox } from "./box-mover.js";
import { callEach } from "./call-each.js";
import { ChunkedArray, mayShareElements } from "./chunks/chunked-array.js";
import { type ChunkedView, chunkedIn } from "./chunks/chunked-view.js";
import { type StoredRegion, type StoredSelection, StridedSelection, selectionIn } from "./descriptions.js";
import { Exchange } from "./exchange.js";
import { Progress, type Settings, type StoredOptions, checkSettings } from "./settings.js";
import { type Stored, checkBlocked } from "./sides.js";
import { areSameBytes } from "./store.js";

/**
 * Writes the source to a selection of a store or of chunks, as `copy` would, or with `convert` as that would. Leave the
 * source alone until it ends. UNSUPPORTED if the target has no `write`.
 *
 * It never reads a store or writes a gap, so several processes can each save their share of one file, or their own whole
 * chunks. A chunk that is covered in part is read, changed and written, and saves at one time through one `chunkedView` lose
 * nothing.
 *
 * The source may be stored too, which transposes, converts or rechunks without holding the array. A chunk of it may then be
 * read more than once. Sides that share a store, a file or a `chunkedView`, and may overlap, are INVALID_ARGUMENT.
 *
 * @example
 * const bytes = new Uint8Array(4);
 * const store = {
 *   byteLength: bytes.length,
 *   read: (byteOffset, into) => into.set(bytes.subarray(byteOffset, byteOffset + into.length)),
 *   write: (byteOffset, from) => bytes.set(from, byteOffset),
 * };
 * await save(Uint8Array.of(7, 8), storedView(store).slice("1:3"));
 * console.log(bytes.join()); // 0,7,8,0
 */
export async function save(
  source: RegionLike | Stored,
  target: StoredRegion | ChunkedView,
  options?: StoredOptions & { convert?: ConvertOptions },
): Promise<void> {
  const { settings, own } = checkSettings("save", options, ["convert"]);
  const { caller } = settings;
  const selection = selectionIn(target);
  if (selection instanceof StridedSelection) checkNotBroadcast(caller, "target", selection.array);
  if (selectionIn(source) ?? chunkedIn(source)) return saveStored(settings, source, target, own.convert);
  const region = checkRegion(caller, "source", source);
  if (selection && own.convert === undefined) return saveFlat(settings, region, selection);
  const array = checkSourceArray(settings, source, region, target, own.convert !== undefined);
  const { blocked, recipe } = checkTarget(settings, array, target, own.convert);
  array.checkAttached(caller, "source");
  await whileHolding([...array.backings(), ...backingsOf(recipe)], () => saveBlocks(array, blocked, recipe));
}

/** All the ranges of a store are one walk, with no blocks between them and the source. */
function saveFlat(settings: Settings, source: AnyRegion, target: StoredSelection): Promise<void> {
  const { caller, signal, progress } = settings;
  const exchange = new Exchange(settings, target.store, "write");
  source.checkAttached(caller, "source");
  const order = checkMatch(caller, source, "target", target);
  progress.start(() => exchange.byteCount(target));
  const calls = exchange.calls(target, source, order);
  return whileHolding(source.backings(), () => callEach(calls, exchange.limits.concurrency, signal));
}

/** A source in memory as an array. `region` is `given`, checked. A bare array takes the target's shape, if it has one. */
function checkSourceArray(
  settings: Settings,
  given: unknown,
  region: AnyRegion,
  target: unknown,
  converts: boolean,
): AnyShaped {
  const { caller } = settings;
  if (isLayoutRegion(target)) return checkArray(caller, "source", given);
  const outline = outlineOf(checkBlocked(settings, "target", target, "write"));
  if (converts) return shapedIn(given) ?? checkArray(caller, "source", given, { lengths: outline.lengths });
  region.checkAttached(caller, "source");
  checkMatch(caller, region, "target", outline);
  const array = asArrays(region, outline)?.[0];
  if (array) return array;
  // A layout's region or an iovec has no boxes, so it is copied to an array first.
  const packed = freshView(caller, outline.dtype, outline.lengths);
  routeOf(region, packed).copy(CALLING_THREAD, caller, region, packed, "little");
  return packed;
}

function isLayoutRegion(value: unknown): boolean {
  const selection = selectionIn(value);
  return selection !== undefined && !(selection instanceof StridedSelection);
}

/** The target for a source of this shape and dtype, and the conversion between them if there is one. */
function checkTarget(
  settings: Settings,
  source: AnyShaped,
  target: unknown,
  convert: unknown,
): { blocked: Blocked; recipe: Recipe | undefined } {
  const { caller } = settings;
  const blocked = isLayoutRegion(target)
    ? checkLayoutTarget(settings, source, selectionIn(target) as StoredSelection, convert !== undefined)
    : checkBlocked(settings, "target", target, "write");
  checkSameShape(caller, "target", blocked.lengths, source.lengths);
  if (convert !== undefined)
    return { blocked, recipe: checkConversion(caller, convert, source, "target", blocked.element) };
  checkMatch(caller, source, "target", outlineOf(blocked));
  return { blocked, recipe: undefined };
}

/** A layout's region as a row-major array of the source's shape. */
function checkLayoutTarget(settings: Settings, source: AnyShaped, target: StoredSelection, converts: boolean): Blocked {
  const { caller } = settings;
  const { lengths } = source;
  // A block could end inside one of its elements, which would then be swapped in halves.
  if (!target.element && (converts || target.bigEndian))
    fail(
      "UNSUPPORTED",
      caller,
      `\`target\` must have one dtype ${converts ? "for `convert`" : "or be little-endian, since `source` is stored"}, got mixed types`,
    );
  const element = target.element ?? source.element;
  const bytes = elementCount(lengths) * element.bytes;
  if (target.byteLength !== bytes)
    fail(
      "SIZE_MISMATCH",
      caller,
      `\`target\` must have the ${bytes} bytes of ${element.name} ${show(lengths)}, got ${target.byteLength}`,
    );
  return new FlatArray(settings, target, { element, lengths }, "write");
}

function saveBlocks(source: AnyShaped, target: Blocked, recipe: Recipe | undefined): Promise<void> {
  const { caller, progress } = target.settings;
  const grid = target.grid();
  progress.start(() => target.byteCount(grid));
  return runJobs(boxesOf(grid, wholeBox(target.lengths)), paceOf(target, grid, false), function* (block, room) {
    yield target.write(block, room, (box, into) => {
      const from = boxOfShaped(source, box.corner, box.lengths);
      from.checkAttached(caller, "source");
      moveBox(caller, recipe, box, from, into);
    });
  });
}

function saveStored(settings: Settings, from: unknown, to: unknown, convert: unknown): Promise<void> {
  const { caller, progress } = settings;
  const source = checkBlocked({ ...settings, progress: new Progress() }, "source", from);
  const { blocked: target, recipe } = checkTarget(settings, outlineOf(source), to, convert);
  const { lengths } = target;
  if (elementCount(lengths) > 0 && mayShareBytes(from, to))
    invalid(caller, "target", "apart from `source`, since a block could be overwritten before it is read", to);

  // Each chunk of the target lies in one block, so that it is written once. Failing that, blocks follow the source's chunks.
  const writesChunks = target instanceof ChunkedArray;
  const least = writesChunks ? target.grid().steps : lengths.map(() => 1);
  const mostElements = tileElements(
    source.element.bytes + (writesChunks ? 0 : target.element.bytes),
    source instanceof ChunkedArray ? elementCount(source.grid().steps) : 1,
  );
  const steps = chooseSteps(
    lengths,
    least,
    mostElements,
    (each) => source.cost(each) + (writesChunks ? 0 : target.cost(each)),
  );
  const grid = (!writesChunks && source instanceof ChunkedArray ? source : target).gridOf(steps);
  const [reading, writing] = [paceOf(source, grid, false), paceOf(target, grid, false)];
  const concurrency = Math.min(reading.concurrency, writing.concurrency);
  const pace = {
    ...writing,
    concurrency,
    mostOpen: Math.min(Math.max(reading.mostOpen, writing.mostOpen), concurrency),
  };

  progress.start(() => target.byteCount(grid));
  return whileHolding(backingsOf(recipe), () =>
    runJobs(boxesOf(grid, wholeBox(lengths)), pace, function* (block, room) {
      const view = yield* source.lend(block, room);
      yield target.write(block, room, (box, into) => {
        const offset = box.corner.map((index, axis) => index - block.corner[axis]);
        view.checkAttached(caller, "source");
        moveBox(caller, recipe, box, boxOf(view, offset, box.lengths), into);
      });
    }),
  );
}

/** For two stored arrays that are not empty. */
function mayShareBytes(source: unknown, target: unknown): boolean {
  const [from, to] = [selectionIn(source), selectionIn(target)];
  if (from && to)
    return areSameBytes(from.store, to.store) && mayOverlap(from.form(false), from.at, to.form(false), to.at);
  const [read, written] = [chunkedIn(source), chunkedIn(target)];
  return read !== undefined && read.chunks === written?.chunks && mayShareElements(read.map, written.map);
}
