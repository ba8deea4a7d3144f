// Writing safetensors files, laid out as the safetensors library does.
import { checkOptions } from "../core/checks.js";
import { freshArray } from "../core/dtypes.js";
import { fail, invalid, show } from "../core/errors.js";
import { checkArray } from "../describe/check-array.js";
import type { AnyShaped } from "../describe/shaped.js";
import type { AnyArray } from "../mosaic/mosaic-type.js";
import { checkHeaderLength, writeElements } from "./files.js";
import { METADATA_KEY, PREFIX_BYTES, TYPE_NAMES, isRecord } from "./safetensors-types.js";

/** Spaces pad the header to a multiple of this, which aligns the first tensor. */
const ALIGNMENT = 8;

interface Tensor {
  readonly name: string;
  /** What messages call it. */
  readonly argument: string;
  readonly array: AnyShaped;
}

/**
 * A new safetensors file that holds a copy of each array, row-major and aligned for its dtype. The format has no
 * complex128, which is UNSUPPORTED. The values of `metadata` must be strings.
 *
 * @example
 * const file = writeSafetensors({ ids: Int32Array.of(7, 8) }, { metadata: { format: "pt" } });
 * console.log(readSafetensors(file).metadata.format); // pt
 */
export function writeSafetensors(
  tensors: Readonly<Record<string, AnyArray>>,
  options?: { metadata?: Record<string, string> },
): Uint8Array<ArrayBuffer> {
  const caller = "writeSafetensors";
  const { metadata } = checkOptions(caller, options, ["metadata"]);
  // The members are joined as text, since an object would move names such as "0" to the front.
  const members = metadata === undefined ? [] : [member(METADATA_KEY, checkMetadata(caller, metadata))];
  const sorted = checkTensors(caller, tensors).sort(inFileOrder);
  let dataBytes = 0;
  for (const { name, argument, array } of sorted) {
    array.checkAttached(caller, argument);
    const offsets = [dataBytes, (dataBytes += array.byteLength)];
    members.push(member(name, { dtype: TYPE_NAMES[array.dtype], shape: array.lengths, data_offsets: offsets }));
  }

  const json = new TextEncoder().encode(`{${members.join()}}`);
  const headerBytes = Math.ceil(json.length / ALIGNMENT) * ALIGNMENT;
  checkHeaderLength(caller, headerBytes);
  let at = PREFIX_BYTES + headerBytes;
  const file = freshArray(caller, "uint8", at + dataBytes);
  new DataView(file.buffer).setBigUint64(0, BigInt(headerBytes), true);
  file.set(json, PREFIX_BYTES);
  file.fill(" ".charCodeAt(0), PREFIX_BYTES + json.length, at);
  for (const { array } of sorted) {
    writeElements(caller, array, file, at);
    at += array.byteLength;
  }
  return file;
}

function member(key: string, value: object): string {
  return `${JSON.stringify(key)}:${JSON.stringify(value)}`;
}

function inFileOrder(a: Tensor, b: Tensor): number {
  const dtypes = Object.keys(TYPE_NAMES);
  return dtypes.indexOf(a.array.dtype) - dtypes.indexOf(b.array.dtype) || (a.name < b.name ? -1 : 1);
}

function checkTensors(caller: string, tensors: unknown): Tensor[] {
  if (!isRecord(tensors)) invalid(caller, "tensors", "a plain object of arrays", tensors);
  return Object.entries(tensors).map(([name, value]) => {
    const argument = `tensors[${show(name)}]`;
    checkText(caller, "a name in `tensors`", name);
    if (name === METADATA_KEY) fail("INVALID_ARGUMENT", caller, `the format reserves the name of \`${argument}\``);
    const array = checkArray(caller, argument, value);
    if (!TYPE_NAMES[array.dtype])
      fail("UNSUPPORTED", caller, `\`${argument}\` has the dtype ${array.dtype}, which safetensors lacks`);
    return { name, argument, array };
  });
}

/** Returns a copy, in which each value has been read once. */
function checkMetadata(caller: string, metadata: unknown): object {
  if (!isRecord(metadata)) invalid(caller, "metadata", "a plain object of strings", metadata);
  const entries = Object.entries(metadata);
  for (const [key, value] of entries) {
    checkText(caller, "a key of `metadata`", key);
    checkText(caller, `\`metadata[${show(key)}]\``, value);
  }
  return Object.fromEntries(entries);
}

/** JSON can spell half of a surrogate pair, but the safetensors library then refuses the file. */
function checkText(caller: string, what: string, value: unknown): void {
  if (typeof value !== "string" || /\p{Surrogate}/u.test(value))
    fail("INVALID_ARGUMENT", caller, `${what} must be a string of whole characters, got ${show(value)}`);
}
