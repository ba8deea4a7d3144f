import { indexedBlock, region, vector } from "restride";
import * as loop from "./loops/layouts.js";
import { Random } from "../random.js";
import { box, packBox, reversed } from "../task.js";
import { type Builder, input, words, workload } from "../workload.js";

const everyNth: Builder<[number, number]> = (alloc, { pack }, count, stride) => {
  const [data, packed] = [input(alloc, "float32", count * stride), alloc("float32", count)];
  const layout = vector("float32", { count, stride });
  return {
    library: () => pack(region(data, layout), { into: packed }),
    loop: () => loop.everyNth(words(data), words(packed), stride),
    outputs: [packed],
    task: {
      parts: [packBox(box(data, [count, stride], [count, 1]), packed)],
      mpi: { direction: "pack", layout, data, packed },
    },
  };
};

const packField: Builder<[number, number]> = (alloc, { pack }, count, stride) => {
  const [data, packed] = [input(alloc, "float32", count * stride), alloc("float32", count * 3)];
  const layout = vector("float32", { count, blockLength: 3, stride });
  return {
    library: () => pack(region(data, layout), { into: packed }),
    loop: () => loop.packTriples(words(data), words(packed), stride),
    outputs: [packed],
    task: {
      parts: [packBox(box(data, [count, stride], [count, 3]), packed)],
      mpi: { direction: "pack", layout, data, packed },
    },
  };
};

const unpackField: Builder<[number, number]> = (alloc, { unpack }, count, stride) => {
  const [packed, data] = [input(alloc, "float32", count * 3), alloc("float32", count * stride)];
  const layout = vector("float32", { count, blockLength: 3, stride });
  return {
    library: () => unpack(packed, region(data, layout)),
    loop: () => loop.unpackTriples(words(packed), words(data), stride),
    outputs: [data],
    task: {
      parts: [reversed(packBox(box(data, [count, stride], [count, 3]), packed))],
      mpi: { direction: "unpack", layout, data, packed },
    },
  };
};

const indexedBlocks: Builder<[number, number]> = (alloc, { pack }, count, among) => {
  const [data, packed] = [input(alloc, "float32", among * 3), alloc("float32", count * 3)];
  const indices = new Random(3).indices(count, among);
  const displacements = indices.map((index) => index * 3);
  const layout = indexedBlock("float32", { blockLength: 3, displacements });
  return {
    library: () => pack(region(data, layout), { into: packed }),
    loop: () => loop.gatherTriples(words(data), words(packed), displacements),
    outputs: [packed],
    task: {
      parts: [{ kind: "gather", table: data, width: 3, indices, packed }],
      mpi: { direction: "pack", layout, data, packed },
    },
  };
};

const swap: Builder<[number]> = (alloc, { pack }, length) => {
  const [source, target] = [input(alloc, "int16", length), alloc("int16", length)];
  return {
    library: () => pack(source, { byteOrder: "big", into: target }),
    loop: () => loop.swap16(words(source), words(target)),
    outputs: [target],
    task: { parts: [{ kind: "swap16", source, target }] },
  };
};

export const layouts = [
  workload("every nth f32", everyNth, [4194304, 2], { arena: 2, plain: 1 }),
  workload("every nth f32", everyNth, [4096, 4096], { arena: 0.9, plain: 0.8 }),
  workload("pack vertex field", packField, [1048576, 8], { arena: 1.5, plain: 0.9 }),
  workload("unpack vertex field", unpackField, [1048576, 8], { arena: 1.4, plain: 0.9 }),
  workload("indexed blocks", indexedBlocks, [1048576, 4194304], { arena: 3, plain: 1 }),
  workload("swap i16", swap, [8388608], { arena: 6.5, plain: 4 }),
];
