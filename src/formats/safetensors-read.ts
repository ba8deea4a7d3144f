// Reading safetensors files: the header's length, a header of JSON, and the tensors' bytes.
import { checkOptions, unmappedOptions } from "../core/checks.js";
import { DTYPES, type DType, type DTypeInfo, checkIsWanted, checkWanted } from "../core/dtypes.js";
import { fail, invalid, show } from "../core/errors.js";
import type { Bytes, OptionsOrMapped } from "../core/types.js";
import type { View } from "../describe/view-type.js";
import { elementCount } from "../form/strides.js";
import type { StoredView } from "../stored/descriptions.js";
import type { Store } from "../stored/store.js";
import {
  type ArrayPlace,
  type Header,
  type HeaderPlace,
  MAX_HEADER_BYTES,
  type Source,
  badHeader,
  checkReaches,
  headerInMemory,
  headerInStore,
  isCount,
  viewInMemory,
  viewInStore,
} from "./files.js";
import { METADATA_KEY, PREFIX_BYTES, TYPE_NAMES, isRecord } from "./safetensors-types.js";
import { firstCharacters, kindOfFile, refuseKind } from "./signatures.js";

/** The tensors of a safetensors file. `T` is `View` or `StoredView`. */
export interface Tensors<T> {
  /** In the order in which the tensors lie in the file. */
  readonly names: readonly string[];
  /** The header's `__metadata__`, or an empty object. */
  readonly metadata: Readonly<Record<string, string>>;
  /** `dtype` must be the tensor's (TYPE_MISMATCH), and so tells TypeScript what it is. */
  tensor<D extends DType>(
    name: string,
    options: { dtype: D },
  ): T extends View ? View<D> : T extends StoredView ? StoredView<D> : T;
  /** No data moves. A tensor whose type has no dtype here is UNSUPPORTED, and does not stop the others. */
  tensor(name: string, ...options: OptionsOrMapped<{ dtype?: DType }>): T;
}

/**
 * The tensors of a safetensors file, as views that lie in `data`. No data moves. The tensors must fill the file, with
 * no gap or overlap. A file that is not of the format, is cut short or contradicts itself is INVALID_ARGUMENT.
 *
 * @example
 * const { names, tensor } = readSafetensors(writeSafetensors({ bias: Float32Array.of(0.5, 2) }));
 * console.log(names.join(), tensor("bias").get(1)); // bias 2
 */
export function readSafetensors(data: Bytes): Tensors<View> {
  const header = headerInMemory("readSafetensors", data, findHeader);
  return tensorsOf(header, (source, place) => viewInMemory(source, data, place));
}

/**
 * As `readSafetensors`, for a file in a store. It reads only the header, so the file may be of any size.
 *
 * @example
 * const file = new Blob([writeSafetensors({ weight: view(Float32Array.of(1, 2, 3, 4), { shape: [2, 2] }) })]);
 * const model = await openSafetensors(blobStore(file));
 * console.log((await load(model.tensor("weight").slice(1))).toTypedArray().join()); // 3,4
 */
export async function openSafetensors(store: Store, options?: { signal?: AbortSignal }): Promise<Tensors<StoredView>> {
  const caller = "openSafetensors";
  const { signal } = checkOptions(caller, options, ["signal"]);
  const header = await headerInStore(caller, store, signal, findHeader);
  return tensorsOf(header, (source, place) => viewInStore(source, store, place));
}

/** The sizes of the format's types that have no dtype here. A type that is newer still has its size taken on trust. */
const OTHER_BITS: Readonly<Record<string, number>> = {
  F4: 4,
  F6_E2M3: 6,
  F6_E3M2: 6,
  F8_E8M0: 8,
  F8_E4M3FNUZ: 8,
  F8_E5M2FNUZ: 8,
};

interface Entry {
  readonly name: string;
  readonly typeName: string;
  readonly element: DTypeInfo | undefined;
  readonly shape: readonly number[];
  /** These count bytes from the end of the header. */
  readonly start: number;
  readonly end: number;
}

/** The format has no signature, and a header's length can spell another format's. So JSON after the length settles it. */
function findHeader(source: Source, first: Uint8Array): HeaderPlace {
  const opensObject = /[{ \t\r\n]/.test(firstCharacters(first.subarray(PREFIX_BYTES), 1));
  if (!opensObject && kindOfFile(first)) refuseKind(source, "safetensors", first);
  checkReaches(source, "the start of a safetensors file", PREFIX_BYTES);
  const length = Number(new DataView(first.buffer, first.byteOffset, PREFIX_BYTES).getBigUint64(0, true));
  const end = PREFIX_BYTES + length;
  // A file that was cut short would have a length that a header can have.
  if (end > source.byteLength && length > MAX_HEADER_BYTES) refuseKind(source, "safetensors", first);
  return { start: PREFIX_BYTES, end, encoding: "utf-8" };
}

function tensorsOf<T>(header: Header, viewAt: (source: Source, place: ArrayPlace) => T): Tensors<T> {
  const { source, end: dataStart } = header;
  const json = parseObject(header);
  const metadata = checkMetadata(source, json[METADATA_KEY] ?? {});
  const entries = Object.keys(json)
    .filter((name) => name !== METADATA_KEY)
    .map((name) => checkEntry(source, name, json[name]))
    .sort((a, b) => a.start - b.start || a.end - b.end);
  checkFillsFile(header, entries);
  const byName = new Map(entries.map((entry) => [entry.name, entry]));
  const names = Object.freeze([...byName.keys()]);

  function tensor(name: string, ...options: unknown[]): T {
    const caller = "Tensors.tensor";
    const wanted = checkWanted(caller, checkOptions(caller, unmappedOptions(options), ["dtype"]).dtype);
    const { element, typeName, shape, start } =
      byName.get(name) ?? invalid(caller, "name", `one of ${show(names)}`, name);
    if (!element)
      fail("UNSUPPORTED", caller, `${show(name)} has the type ${show(typeName)}, for which there is no dtype`);
    checkIsWanted(caller, element, wanted);
    return viewAt({ ...source, caller }, { dtype: element.name, shape, byteOffset: dataStart + start });
  }
  return Object.freeze({ names, metadata, tensor }) as Tensors<T>;
}

function parseObject({ source, text }: Header): Record<string, unknown> {
  let json: unknown;
  try {
    json = JSON.parse(text);
  } catch (error) {
    badHeader(source, `it is not JSON (${(error as Error).message})`);
  }
  return isRecord(json) ? json : badHeader(source, `it must be a JSON object, got ${show(json)}`);
}

function checkMetadata(source: Source, metadata: unknown): Readonly<Record<string, string>> {
  if (!isRecord(metadata)) badHeader(source, `${METADATA_KEY} must be an object, got ${show(metadata)}`);
  for (const [key, value] of Object.entries(metadata))
    if (typeof value !== "string") badHeader(source, `the metadata ${show(key)} must be a string, got ${show(value)}`);
  return Object.freeze(metadata as Record<string, string>);
}

function checkEntry(source: Source, name: string, entry: unknown): Entry {
  function refuse(rule: string, value: unknown): never {
    badHeader(source, `the tensor ${show(name)} must ${rule}, got ${show(value)}`);
  }
  if (!isRecord(entry)) refuse("be an object", entry);
  const { dtype: typeName, shape, data_offsets: offsets } = entry;
  if (typeof typeName !== "string") refuse("have a string as its dtype", typeName);
  if (!isCounts(shape)) refuse("have a list of lengths as its shape", shape);
  if (!isCounts(offsets) || offsets.length !== 2 || offsets[0] > offsets[1])
    refuse("have a start and an end as its data_offsets", offsets);

  const [start, end] = offsets;
  const element = Object.values(DTYPES).find((each) => TYPE_NAMES[each.name] === typeName);
  if (element || Object.hasOwn(OTHER_BITS, typeName)) {
    const bytes = elementCount(shape) * (element?.bytes ?? OTHER_BITS[typeName] / 8);
    if (end - start !== bytes) refuse(`have ${bytes} bytes for the shape ${show(shape)} of ${typeName}`, end - start);
  }
  return { name, typeName, element, shape, start, end };
}

function isCounts(value: unknown): value is number[] {
  return Array.isArray(value) && value.every(isCount);
}

/** The entries are sorted. Each must start where the one before it ends, so that no byte is hidden or shared. */
function checkFillsFile({ source, end: dataStart }: Header, entries: readonly Entry[]): void {
  let filled = 0;
  for (const { name, start, end } of entries) {
    if (start !== filled) {
      const fault = start < filled ? "overlaps another" : "follows a gap";
      badHeader(source, `the tensor ${show(name)} ${fault}: it must start at ${filled}, got ${start}`);
    }
    filled = end;
  }
  checkReaches(source, "its last tensor", dataStart + filled);
  const unused = source.byteLength - dataStart - filled;
  if (unused > 0) badHeader(source, `the last ${unused} bytes of the file belong to no tensor`);
}
