// Kinds of file that are known by their first bytes, so that a message can say what was given in place of an array.
import { fail } from "../core/errors.js";
import type { Source } from "./files.js";

/** Each character is one byte. */
export const NPY_SIGNATURE = "\x93NUMPY";

const ZIP = "a zip file, as .npz files and PyTorch's checkpoints are; unzip it first";
const PAGE = "an HTML page";
const KINDS: readonly (readonly [signature: string, kind: string])[] = [
  [NPY_SIGNATURE, "a .npy file"],
  ["PK\x03\x04", ZIP],
  ["PK\x05\x06", ZIP],
  ["\x1f\x8b", "a gzip file; decompress it first"],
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
