// Reads of the volume as one would write them for a single job. Each fills `result`.
import { read, readSync } from "node:fs";
import { promisify } from "node:util";
import { PLANE_BYTES, ROW_BYTES, SIDE } from "./volume.js";

const readAsync = promisify(read);
const KiB = 1024;
const IN_FLIGHT = 4;

export type Reader = (fd: number, result: Int32Array) => Promise<void> | void;

/** `count` reads of `bytes` bytes. Without `pick`, they follow each other in the result. */
interface Reads {
  count: number;
  bytes: number;
  position(index: number): number;
  pick?(from: Int32Array, length: number, result: Int32Array, index: number): void;
}

function blocking({ count, bytes, position, pick }: Reads): Reader {
  return (fd, result) => {
    const buffer = pick ? new Int32Array(bytes / 4) : result;
    for (let i = 0; i < count; i++) {
      const got = readSync(fd, buffer, pick ? 0 : i * bytes, bytes, position(i));
      pick?.(buffer, got / 4, result, i);
    }
  };
}

function onThreadPool({ count, bytes, position, pick }: Reads): Reader {
  return async (fd, result) => {
    let next = 0;
    async function work(): Promise<void> {
      const buffer = pick ? new Int32Array(bytes / 4) : result;
      for (let i; (i = next++) < count;) {
        const { bytesRead } = await readAsync(fd, buffer, pick ? 0 : i * bytes, bytes, position(i));
        pick?.(buffer, bytesRead / 4, result, i);
      }
    }
    await Promise.all(Array.from({ length: IN_FLIGHT }, work));
  };
}

function bothWays(name: string, reads: Reads): Record<string, Reader> {
  return { [`${name}, blocking`]: blocking(reads), [`${name}, thread pool`]: onThreadPool(reads) };
}

export function crop([z, y, x]: number[], size: number): Record<string, Reader> {
  const corner = z * PLANE_BYTES + y * ROW_BYTES + 4 * x;
  return {
    "rows, blocking": blocking({
      count: size * size,
      bytes: 4 * size,
      position: (i) => corner + Math.floor(i / size) * PLANE_BYTES + (i % size) * ROW_BYTES,
    }),
    ...bothWays("slabs", {
      count: size,
      bytes: (size - 1) * ROW_BYTES + 4 * size,
      position: (i) => corner + i * PLANE_BYTES,
      pick(from, _length, result, i) {
        for (let row = 0; row < size; row++)
          result.set(from.subarray(row * SIDE, row * SIDE + size), (i * size + row) * size);
      },
    }),
  };
}

export function outerPlane(z: number): Record<string, Reader> {
  const inParts = (count: number): Reads => {
    const bytes = PLANE_BYTES / count;
    return { count, bytes, position: (i) => z * PLANE_BYTES + i * bytes };
  };
  return { ...bothWays("one read", inParts(1)), ...bothWays("four reads", inParts(4)) };
}

export function middlePlane(planes: number, y: number): Record<string, Reader> {
  const position = (i: number): number => i * PLANE_BYTES + y * ROW_BYTES;
  return bothWays("rows", { count: planes, bytes: ROW_BYTES, position });
}

/** Word `first` of every `step`. */
export function everyNth(planes: number, first: number, step: number): Record<string, Reader> {
  const words = (planes * SIDE * SIDE) / step;
  const inChunks = (bytes: number): Reads => ({
    count: (planes * PLANE_BYTES) / bytes,
    bytes,
    position: (i) => i * bytes,
    pick(from, length, result, i) {
      for (let at = first, to = (i * bytes) / 4 / step; at < length; at += step) result[to++] = from[at];
    },
  });
  const singly = blocking({ count: words, bytes: 4, position: (i) => 4 * (first + i * step) });
  return {
    "256 KiB reads, blocking": blocking(inChunks(256 * KiB)),
    "1 MiB reads, thread pool": onThreadPool(inChunks(1024 * KiB)),
    "4 MiB reads, thread pool": onThreadPool(inChunks(4096 * KiB)),
    ...(step >= SIDE && { "elements, blocking": singly }),
  };
}

/** Every `step`th word of every `step`th row of the first `side` × `side` words. */
export function thumbnail(side: number, step: number): Record<string, Reader> {
  const width = side / step;
  const inBands = (rows: number): Reads => ({
    count: width / rows,
    bytes: 4 * side * (1 + (rows - 1) * step),
    position: (i) => 4 * side * i * rows * step,
    pick(from, _length, result, i) {
      for (let row = 0, to = i * rows * width; row < rows; row++)
        for (let at = row * step * side, end = at + side; at < end; at += step) result[to++] = from[at];
    },
  });
  return { ...bothWays("rows", inBands(1)), "bands, blocking": blocking(inBands(16)) };
}

export function series(planes: number, y: number, x: number): Record<string, Reader> {
  return bothWays("elements", { count: planes, bytes: 4, position: (i) => i * PLANE_BYTES + y * ROW_BYTES + 4 * x });
}
