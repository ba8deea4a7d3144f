import { view } from "restride";
import { planarFloats } from "./loops/views.js";
import { box, packBox } from "../task.js";
import { type Builder, input, words, workload } from "../workload.js";

const toFloatPlanes: Builder<[number, number]> = (alloc, { convert }, height, width) => {
  const pixels = height * width;
  const [source, target] = [input(alloc, "uint8", pixels * 4), alloc("float32", pixels * 3)];
  const scale = 1 / 255;
  const planes = () =>
    view(source, { shape: [height, width, 4] })
      .slice(null, null, { stop: 3 })
      .transpose(2, 0, 1);
  return {
    library: () => convert(planes(), view(target, { shape: [3, height, width] }), { scale }),
    loop: () => planarFloats(words(source), target),
    outputs: [target],
    task: { parts: [{ ...packBox(box(source, [pixels, 4], [pixels, 3]), target, [1, 0]), scale }] },
  };
};

export const conversions = [
  workload("RGBA to f32 planes", toFloatPlanes, [640, 640], { arena: 5, plain: 2.5 }, { NumPy: 3 }),
];
