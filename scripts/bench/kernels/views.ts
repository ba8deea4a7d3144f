import { prepare, view } from "restride";
import * as loop from "./loops/views.js";
import { box, packBox } from "../task.js";
import { type Alloc, type Builder, type ElementType, input, words, workload } from "../workload.js";

function transposer(dtype: ElementType, tuned: typeof loop.transpose32): Builder<[number, number]> {
  return (alloc, { copy }, rows, columns) => {
    const [source, target] = [input(alloc, dtype, rows * columns), alloc(dtype, rows * columns)];
    return {
      library: () =>
        copy(view(source, { shape: [rows, columns] }).transpose(), view(target, { shape: [columns, rows] })),
      loop: () => tuned(words(source), words(target), rows, columns),
      outputs: [target],
      task: { parts: [packBox(box(source, [rows, columns]), target, [1, 0])] },
    };
  };
}

const permute: Builder<[number, number, number]> = (alloc, { copy }, a, b, c) => {
  const [source, target] = [input(alloc, "uint16", a * b * c), alloc("uint16", a * b * c)];
  return {
    library: () => copy(view(source, { shape: [a, b, c] }).transpose(2, 0, 1), target),
    loop: () => loop.transpose16(words(source), words(target), a * b, c),
    outputs: [target],
    task: { parts: [packBox(box(source, [a * b, c]), target, [1, 0])] },
  };
};

const toPlanes: Builder<[number, number]> = (alloc, { copy }, height, width) => {
  const pixels = height * width;
  const [source, target] = [input(alloc, "uint8", pixels * 4), alloc("uint8", pixels * 3)];
  return {
    library: () =>
      copy(
        view(source, { shape: [height, width, 4] })
          .slice(null, null, { stop: 3 })
          .transpose(2, 0, 1),
        target,
      ),
    loop: () => loop.planarRgb(words(source), words(target)),
    outputs: [target],
    task: { parts: [packBox(box(source, [pixels, 4], [pixels, 3]), target, [1, 0])] },
  };
};

const fromPlanes: Builder<[number, number]> = (alloc, { copy }, height, width) => {
  const pixels = height * width;
  const [source, target] = [input(alloc, "uint8", pixels * 3), alloc("uint8", pixels * 3)];
  return {
    library: () => copy(view(source, { shape: [3, height, width] }).transpose(1, 2, 0), target),
    loop: () => loop.interleaveRgb(words(source), words(target)),
    outputs: [target],
    task: { parts: [packBox(box(source, [3, pixels]), target, [1, 0])] },
  };
};

const cube: Builder<[number, number]> = (alloc, { copy }, n, side) => {
  const [source, target] = [input(alloc, "float32", n ** 3), alloc("float32", side ** 3)];
  const start = 37;
  const range = { start, stop: start + side };
  return {
    library: () => copy(view(source, { shape: [n, n, n] }).slice(range, range, range), target),
    loop: () => loop.cube(words(source), words(target), n, start, side),
    outputs: [target],
    task: { parts: [packBox(box(source, [n, n, n], [side, side, side], [start, start, start]), target)] },
  };
};

function tiny(alloc: Alloc, rows: number, columns: number) {
  const [source, target] = [input(alloc, "float32", rows * columns), alloc("float32", rows * columns)];
  const [from, to] = [words(source), words(target)];
  const job = {
    loop: () => loop.transpose32(from, to, rows, columns),
    outputs: [target],
    task: { parts: [packBox(box(source, [rows, columns]), target, [1, 0])] },
  };
  return { source, target, job };
}

const tinyPrepared: Builder<[number, number]> = (alloc, _, rows, columns) => {
  const { source, target, job } = tiny(alloc, rows, columns);
  const transfer = prepare(view(source, { shape: [rows, columns] }).transpose(), target);
  return { ...job, library: () => transfer.run(), task: { ...job.task, isPrepared: true } };
};

const tinyOneOff: Builder<[number, number]> = (alloc, { copy }, rows, columns) => {
  const { source, target, job } = tiny(alloc, rows, columns);
  return { ...job, library: () => copy(view(source, { shape: [rows, columns] }).transpose(), target) };
};

const transposeFloats = transposer("float32", loop.transpose32);
const OVER_NUMPY = { NumPy: 3 };

export const views = [
  workload("transpose f32", transposeFloats, [2048, 2048], { arena: 3, plain: 1.3 }, OVER_NUMPY),
  workload("transpose f32", transposeFloats, [4096, 4096], undefined, OVER_NUMPY),
  workload("transpose f32", transposeFloats, [1000, 1000], { arena: 4, plain: 2 }, OVER_NUMPY),
  workload("transpose u8", transposer("uint8", loop.transpose8), [4096, 4096], { arena: 5, plain: 3 }, OVER_NUMPY),
  workload("permute u16", permute, [256, 256, 256], { arena: 3, plain: 1.7 }, OVER_NUMPY),
  workload("RGBA to planes", toPlanes, [1080, 1920], { arena: 8, plain: 3.5 }, OVER_NUMPY),
  workload("planes to RGB", fromPlanes, [1080, 1920], { arena: 7, plain: 3.5 }, OVER_NUMPY),
  workload("cube of a volume", cube, [256, 64], { arena: 4.5, plain: 0.9 }),
  workload("tiny, prepared", tinyPrepared, [4, 4], { arena: 0.7, plain: 0.4 }),
  workload("tiny, one-off", tinyOneOff, [4, 4], { arena: 0.03, plain: 0.03 }),
];
