// The two libraries of strided views in plain JavaScript.
import { type Box, product } from "../../task.js";
import type { Numbers } from "../../workload.js";
import { type Peer, dtypeOf, load } from "../peer.js";

function geometry({ shape, start, size }: Box, axes = shape.map((_, axis) => axis)) {
  const strides = shape.map((_, axis) => product(shape.slice(axis + 1)));
  const offset = start.reduce((sum, index, axis) => sum + index * strides[axis], 0);
  return [axes.map((axis) => size[axis]), axes.map((axis) => strides[axis]), offset] as const;
}

type MakeView = (data: Numbers, shape: number[], strides: number[], offset: number) => object;

function peer(
  name: string,
  makeView: MakeView,
  assign: (to: object, from: object, scale?: number) => void,
  scales: boolean,
): Peer {
  return {
    name,
    prepare(part, isPrepared) {
      if (part.kind !== "box" || (part.scale && !scales)) return undefined;
      const [source, target] = [geometry(part.from, part.axes), geometry(part.to)];
      const views = () => [makeView(part.to.array, ...target), makeView(part.from.array, ...source)] as const;
      const prepared = isPrepared ? views() : undefined;
      return () => void assign(...(prepared ?? views()), part.scale && Math.fround(part.scale));
    },
  };
}

export function ndarrayOps(): Peer {
  const ops = load("ndarray-ops") as Record<"assign" | "muls", (to: object, from: object, scale?: number) => void>;
  return peer(
    "ndarray-ops",
    load("ndarray") as MakeView,
    (to, from, scale) => (scale ? ops.muls(to, from, scale) : ops.assign(to, from)),
    true,
  );
}

export function stdlib(): Peer {
  const assign = load("@stdlib/ndarray/base/assign") as (arrays: object[]) => void;
  const Ndarray = load("@stdlib/ndarray/base/ctor") as new (
    dtype: string,
    ...rest: [...Parameters<MakeView>, string]
  ) => object;
  return peer(
    "@stdlib/ndarray",
    (data, ...rest) => new Ndarray(dtypeOf(data), data, ...rest, "row-major"),
    (to, from) => assign([from, to]),
    false,
  );
}
