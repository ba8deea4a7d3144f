import { iovec } from "restride";
import { concatenate } from "./loops/layouts.js";
import { type Builder, input, workload } from "../workload.js";

const smallBuffers: Builder<[number, number]> = (alloc, { pack }, count, length) => {
  const list = Array.from({ length: count }, (_, i) => input(alloc, "uint8", length).fill(i, 0, 4));
  const target = alloc("uint8", count * length);
  const all = iovec(list);
  return {
    library: () => pack(all, { into: target }),
    loop: () => concatenate(list, target),
    outputs: [target],
    task: { parts: [{ kind: "concatenate", list, target }] },
  };
};

export const iovecs = [workload("small buffers", smallBuffers, [10000, 48], { arena: 3, plain: 0.8 })];
