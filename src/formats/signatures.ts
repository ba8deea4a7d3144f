// Kinds of file that are known by their first bytes, so that a message can say what was given in place of an array.
import { fail } from "../core/errors.js";
import type { Source } from "./files.js";

/** Text in which each character is one byte. A minifier would write the escapes of a literal out, and a bundle must stay ASCII. */
function signatureOf(...parts: (string | number)[]): string {
  return parts.map((part) => (typeof part === "number" ? String.fromCharCode(part) : part)).join("");
}

export const NPY_SIGNATURE = signatureOf(0x93, "NUMPY");

const ZIP = "a zip file, as .npz files and PyTorch's checkpoints are; unzip it first";
const PAGE = "an HTML page";
const KINDS: readonly (readonly [signature: string, kind: string])[] = [
  [NPY_SIGNATURE, "a .npy file"],
  [signatureOf("PK", 3, 4), ZIP],
  [signatureOf("PK", 5, 6), ZIP],
  [signatureOf(0x1f, 0x8b), "a gzip file; decompress it first"],
  ["version https://git-lfs", "a Git LFS pointer; fetch the file that it stands for"],
  ["<!DOCTYPE html", PAGE],
  ["<!doctype html", PAGE],
  ["<html", PAGE],
];

/** The first `count` bytes, or all if there are fewer, as one character each. */
export function firstCharacters(bytes: Uint8Array, count: number): string {
  return String.fromCharCode(...bytes.subarray(0, count));
}

export function kindOfFile(first: Uint8Array): string | undefined {
  return KINDS.find(([signature]) => firstCharacters(first, signature.length) === signature)?.[1];
}

export function refuseKind({ caller, name }: Source, format: string, first: Uint8Array): never {
  const bytes = Array.from(first.subarray(0, 8), (byte) => byte.toString(16).padStart(2, "0"));
  const kind = kindOfFile(first) ?? `one that starts with the bytes ${bytes.join(" ")}`;
  fail("INVALID_ARGUMENT", caller, `\`${name}\` must be a ${format} file, got ${kind}`);
}
