// What the unit tests share.
import { expect } from "vitest";
import { RestrideError } from "../src/index.js";

export const range = (length: number, first = 0) => Array.from({ length }, (_, i) => first + i);

/** An array that holds 0, 1, 2, … */
export const counting = (Type, length: number) => Type.from(range(length));

/** Packed bytes as the numbers of another type. */
export const numbers = (Type, bytes: Uint8Array) => [...new Type(bytes.slice().buffer)];

export function expectRefusal(call: () => unknown, code: string, message: string | RegExp = "") {
  let thrown;
  try {
    call();
  } catch (error) {
    thrown = error;
  }
  if (thrown && !(thrown instanceof RestrideError)) throw thrown;
  expect(thrown).toBeInstanceOf(RestrideError);
  expect(`${thrown.code} ${thrown.message}`).toMatch(new RegExp(`^${code} `));
  expect(thrown.message).toMatch(message);
}

export async function expectRejection(promise: Promise<unknown>, code: string, message: string) {
  await expect(promise).rejects.toMatchObject({ name: "RestrideError", code });
  await expect(promise).rejects.toThrow(message);
}

export const detach = (array: ArrayBufferView) => void structuredClone(array.buffer, { transfer: [array.buffer] });

/** V8 then gives every shared memory in the thread a new buffer object. */
export const growAnotherSharedMemory = () => new WebAssembly.Memory({ initial: 0, maximum: 1, shared: true }).grow(1);

/** A module's memory with an allocator that never reuses a block, and grows the memory when it must. */
export function foreignMemory({ pages = 1, start = 1024, shared = false, maximum = 4096 } = {}) {
  const memory = new WebAssembly.Memory({ initial: pages, maximum, shared });
  const live = new Map<number, number>();
  let top = start;
  function malloc(bytes: number) {
    const missing = top + bytes - memory.buffer.byteLength;
    if (missing > 0) memory.grow(Math.ceil(missing / 65536));
    live.set(top, bytes);
    top += bytes;
    return (top - bytes) | 0;
  }
  const free = (address: number) => void expect(live.delete(address >>> 0)).toBe(true);
  return { memory, allocator: { malloc, free }, live };
}
