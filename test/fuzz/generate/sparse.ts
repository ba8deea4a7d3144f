// Steps to and from sparse matrices. The reference holds one as a list of entries: row, column and the value's bytes.
import { call } from "../calls.js";
import { bytesOf, same, sameBytes } from "../compare.js";
import { ALL_DTYPES, TYPES, progression, rangeIndices } from "../reference/dtypes.js";
import { isShortFloat, valueOf, wordFor, wordsOf } from "../reference/values.js";
import type { Trial } from "../trial.js";
import { anyArray, anyMask } from "./arrays.js";
import { anyNumbers, forgiveNaNs, season, storeComputed } from "./numbers.js";
import { anyDType, anyIntegers, anyShape } from "./shapes.js";
import { anyRange, anyView, viewAddresses } from "./views.js";

/** Entry i has the value at `source[i]` in `values`. */
interface Entries {
  readonly dtype: string;
  readonly shape: number[];
  readonly row: number[];
  readonly col: number[];
  readonly source: number[];
  readonly values: Uint8Array;
}

const FORMATS = ["csr", "csc", "coo"];

function countsOf(indices: number[], length: number) {
  const counts = progression(length, 0);
  for (const index of indices) counts[index]++;
  return counts;
}

/** The entries' arrays in a format, counted from `base`. With `sorted`, also "coo" is in row order. */
function formatted({ dtype, shape, row, col, source, values }: Entries, format: string, base: number, sorted = true) {
  const [major, minor] = format === "csc" ? [col, row] : [row, col];
  const order = progression(row.length);
  if (sorted || format !== "coo") order.sort((a, b) => major[a] - major[b]);
  const { bytes } = TYPES[dtype];
  const data = new Uint8Array(order.length * bytes);
  for (let at = 0; at < data.length; at++)
    data[at] = values[source[order[Math.floor(at / bytes)]] * bytes + (at % bytes)];
  const ordered = (indices: number[]) => order.map((i) => indices[i] + base);
  if (format === "coo") return { data: wordsOf(dtype, data), structure: { row: ordered(row), col: ordered(col) } };
  const indptr = [base];
  for (const count of countsOf(major, shape[format === "csc" ? 1 : 0])) indptr.push(indptr.at(-1) + count);
  return { data: wordsOf(dtype, data), structure: { indptr, indices: ordered(minor) } };
}

function anyDense(trial: Trial) {
  const { random } = trial;
  const [dtype, shape] = [anyDType(random), anyShape(random, trial.budget, 2)];
  const zeroShare = random.pick([0.5, 0.9, 0.99, 0.05, 0, 1]);
  const dense = anyArray(trial, dtype, shape, "source", (...args) => anyNumbers(...args, zeroShare));
  const complex = dtype.startsWith("complex");
  const tolerance =
    !complex && random.chance(0.3) ? random.pick([0, 0.1, 0.5, 1, 100.25, 2 ** 31, 2 ** 63, 1e300]) : undefined;
  const words = wordsOf(dtype, trial.load(dense.addresses));
  const dropped = (word) => valueOf(dtype, word) <= (tolerance ?? 0) && valueOf(dtype, word) >= -(tolerance ?? 0);
  const source = progression(shape[0] * shape[1]).filter((i) =>
    complex ? words[2 * i] !== 0 || words[2 * i + 1] !== 0 : !dropped(words[i]),
  );
  const [row, col] = [source.map((i) => Math.floor(i / shape[1])), source.map((i) => i % shape[1])];
  return { dense, tolerance, entries: { dtype, shape, row, col, source, values: bytesOf(words) } };
}

/** Unsorted, with duplicates and stored zeros. The entries are returned in stored order. */
function anySparse(trial: Trial) {
  const { random } = trial;
  const [dtype, shape] = [random.pick(ALL_DTYPES), anyShape(random, trial.budget, 2)];
  const count = shape.includes(0) ? 0 : random.size(shape[0] * shape[1] + 2) - 1;
  const [format, indexBase, bulk] = [random.pick(FORMATS), random.maybe(0, 1), random.fork()];
  const places = bulk.list(count, () => [bulk.below(shape[0]), bulk.below(shape[1])]);
  const major = format === "csc" ? 1 : 0;
  if (random.chance(0.4)) places.sort((a, b) => a[1 - major] - b[1 - major]);
  if (format !== "coo" || random.chance(0.4)) places.sort((a, b) => a[major] - b[major]);
  const noise = Uint8Array.from({ length: count * TYPES[dtype].bytes }, () => bulk.below(256));
  const values = bytesOf(season(random, dtype, noise, 0.1));
  const [row, col] = [0, 1].map((axis) => places.map((place) => place[axis]));
  const entries = { dtype, shape, row, col, source: progression(count), values };
  const { data, structure } = formatted(entries, format, indexBase ?? 0, false);
  const input = { format, shape, dtype, indexBase, data: trial.placeCopy(data) };
  for (const [name, list] of Object.entries(structure)) {
    const integers = random.chance(0.5) ? Int32Array.from(list) : anyIntegers(random, list);
    input[name] = Array.isArray(integers) ? integers : trial.placeCopy(integers);
  }
  return { input, entries };
}

export function addCountNonzeros(trial: Trial) {
  const { dense, tolerance, entries } = anyDense(trial);
  const per = trial.random.maybe("row", "column");
  const counts = per === "column" ? countsOf(entries.col, dense.shape[1]) : countsOf(entries.row, dense.shape[0]);
  trial.steps.push({
    call: call("countNonzeros", dense.given, { per, tolerance }),
    check: (result) =>
      same("the result", { ...result }, { total: entries.row.length, counts: Int32Array.from(counts) }),
  });
}

/** Counts with one of them changed, or with one moved to another, so that the total is right. */
function miscounted({ random }: Trial, counts: number[]) {
  const [more, fewer] = random.shuffled(progression(counts.length));
  const wrong = counts.with(more, counts[more] + (counts[more] > 0 ? random.pick([1, -1]) : 1));
  return counts[fewer] > 0 && wrong[more] > counts[more] ? wrong.with(fewer, counts[fewer] - 1) : wrong;
}

/** Some rows and columns of a sparse matrix. The entries are in the order of the selected lines, and else as stored. */
function anySelected(trial: Trial) {
  const { input, entries: all } = anySparse(trial);
  const [rows, columns] = all.shape.map((length) => anySelection(trial, length));
  const [rowPlaces, columnPlaces] = [rows, columns].map(({ indices }) => {
    const places = [];
    indices.forEach((index, place) => (places[index] ??= []).push(place));
    return places;
  });
  const picked = all.source.flatMap((k) =>
    (rowPlaces[all.row[k]] ?? []).flatMap((row) => (columnPlaces[all.col[k]] ?? []).map((col) => ({ row, col, k }))),
  );
  if (input.format !== "coo") picked.sort((a, b) => (input.format === "csr" ? a.row - b.row : a.col - b.col));
  const [row, col, source] = ["row", "col", "k"].map((key) => picked.map((each) => each[key]));
  const shape = [rows.indices.length, columns.indices.length];
  return { input, entries: { ...all, shape, row, col, source }, rows: rows.given, columns: columns.given };
}

export function addToSparse(trial: Trial) {
  const { random } = trial;
  const { dense, tolerance, input, entries, rows, columns } = (random.chance(0.6) ? anyDense : anySelected)(trial);
  const [format, indexBase] = [random.maybe(...FORMATS), random.maybe(0, 1)];
  const [indexType, indptrType] = [
    random.maybe("int32", "int64"),
    format === "coo" ? undefined : random.maybe("int32", "int64"),
  ];
  const { data, structure } = formatted(entries, format ?? "csr", indexBase ?? 0);
  const wanted = { data };
  for (const [name, list] of Object.entries(structure)) {
    const wide = ((name === "indptr" ? indptrType : undefined) ?? indexType) === "int64";
    wanted[name] = wide ? BigInt64Array.from(list, BigInt) : Int32Array.from(list);
  }

  let [counts, into, refusal] = [undefined, undefined, undefined];
  if (dense && random.chance(0.3)) {
    counts = format === "csc" ? countsOf(entries.col, dense.shape[1]) : countsOf(entries.row, dense.shape[0]);
    if (counts.length > 0 && random.chance(0.2)) [counts, refusal] = [miscounted(trial, counts), "INVALID_ARGUMENT"];
    counts = anyIntegers(random, counts);
  }
  if (random.chance(0.5)) {
    const short = !refusal && random.chance(0.1) && random.pick(Object.keys(wanted));
    into = {};
    for (const [name, array] of Object.entries(wanted)) {
      const unit = name === "data" ? TYPES[entries.dtype].bytes : array.BYTES_PER_ELEMENT;
      const tooShort = name === short && array.length > 0;
      const spare = tooShort ? -1 : refusal ? 1 : random.pick([0, 0, 1, 40]);
      const { at, byteLength } = (into[name] = trial.placeApart(array.byteLength + spare * unit, array.constructor));
      if (tooShort) refusal = "SIZE_MISMATCH";
      // All of `into` is working space, so only the result and the guards are checked.
      trial.leeway.push((actual) => actual.set(trial.after.subarray(at, at + byteLength), at));
    }
  }

  function check(result, run) {
    const described = [result.format, [...result.shape], result.dtype, result.indexBase];
    same("the description", described, [format ?? "csr", entries.shape, entries.dtype, indexBase ?? 0]);
    for (const [name, array] of Object.entries(wanted)) {
      same(`the type of ${name}`, result[name].constructor, array.constructor);
      sameBytes(name, result[name], array);
      if (into && array.length) same(`the place of ${name}`, run.addressOf(result[name]), into[name].at);
    }
  }
  const options = { format, indexBase, indexType, indptrType, tolerance, counts, rows, columns, into };
  trial.steps.push({ call: call("toSparse", dense?.given ?? input, options), refusal, check });
}

function anySelection(trial: Trial, length: number) {
  const { random } = trial;
  const style = random.below(5);
  if (style < 2 || length === 0) return { given: undefined, indices: progression(length) };
  if (style === 2) {
    const range = anyRange(random, length);
    return { given: range, indices: rangeIndices(range, length) };
  }
  if (style === 3) return anyMask(trial, length);
  const bulk = random.fork();
  const indices = bulk.list(random.size(length + 2) - 1, () => bulk.below(length));
  return { given: anyIntegers(random, indices), indices };
}

/** The whole matrix, and which of its words are sums. */
function densified({ dtype, shape, row, col, values }: Entries) {
  const { bytes, word } = TYPES[dtype];
  const dense = new Uint8Array(shape[0] * shape[1] * bytes);
  const [words, stored, parts] = [wordsOf(dtype, dense), wordsOf(dtype, values), bytes / word];
  const summed = new Uint8Array(shape[0] * shape[1]);
  const sum = (a, b) =>
    dtype === "bool" ? a | b : isShortFloat(dtype) ? wordFor(dtype, valueOf(dtype, a) + valueOf(dtype, b)) : a + b;
  row.forEach((_, i) => {
    const cell = row[i] * shape[1] + col[i];
    const isFree = dense.subarray(cell * bytes, (cell + 1) * bytes).every((byte) => byte === 0);
    summed[cell] = isFree ? 0 : 1;
    if (isFree) dense.set(values.subarray(i * bytes, (i + 1) * bytes), cell * bytes);
    else for (let k = 0; k < parts; k++) words[cell * parts + k] = sum(words[cell * parts + k], stored[i * parts + k]);
  });
  return { dense, summed };
}

export function addToDense(trial: Trial) {
  const { input, entries } = anySparse(trial);
  const { dtype } = entries;
  const { bytes, word } = TYPES[dtype];
  const [rows, columns] = entries.shape.map((length) => anySelection(trial, length));
  const shape = [rows.indices.length, columns.indices.length];
  const cells = rows.indices.flatMap((row) => columns.indices.map((column) => row * entries.shape[1] + column));
  const { dense, summed } = densified(entries);
  const picked = new Uint8Array(cells.length * bytes);
  for (let at = 0; at < picked.length; at++) picked[at] = dense[cells[Math.floor(at / bytes)] * bytes + (at % bytes)];
  const words = wordsOf(dtype, picked);
  const isSum = (index: number) => summed[cells[Math.floor((index * word) / bytes)]] === 1;

  const into = trial.random.chance(0.6) ? anyView(trial, dtype, shape, "distinct") : undefined;
  const order = into ? undefined : trial.random.maybe("C", "F");
  if (into) storeComputed(trial, dtype, viewAddresses(into), words, isSum);
  function check(result) {
    same("the shape", [...result.shape], shape);
    if (into) return;
    same("the order", result.isContiguous(order), true);
    sameBytes("the result", forgiveNaNs(dtype, bytesOf(result.toTypedArray()), words, isSum), words);
  }
  const options = { rows: rows.given, columns: columns.given, order, into: into?.call };
  trial.steps.push({ call: call("toDense", input, options), check });
}
