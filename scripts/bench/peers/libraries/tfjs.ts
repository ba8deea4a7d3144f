import type { Numbers } from "../../workload.js";
import { type Peer, isWhole, load } from "../peer.js";

interface Tensor {
  dataSync(): Float32Array | Int32Array;
  dispose(): void;
}
interface Tf {
  setBackend(name: string): Promise<boolean>;
  tidy<T>(work: () => T): T;
  tensor(data: Numbers, shape: number[], dtype: string): Tensor;
  slice(x: Tensor, start: number[], size: number[]): Tensor;
  transpose(x: Tensor, axes: number[]): Tensor;
  gather(x: Tensor, indices: Tensor): Tensor;
  mul(x: Tensor, scale: number): Tensor;
  concat(list: Tensor[], axis: number): Tensor;
  mirrorPad(x: Tensor, widths: number[][], mode: string): Tensor;
  image: { resizeBilinear(x: Tensor, size: number[], alignCorners: boolean, halfPixelCentres: boolean): Tensor };
  sum(x: Tensor, axis: number): Tensor;
  min(x: Tensor, axis: number): Tensor;
  max(x: Tensor, axis: number): Tensor;
}

/** Its tensors hold float32 or int32, and take bytes as either. */
export async function tfjs(): Promise<Peer> {
  const tf = load("@tensorflow/tfjs-core") as Tf;
  load("@tensorflow/tfjs-backend-wasm");
  await tf.setBackend("wasm");
  const takes = (array: Numbers) => array instanceof Float32Array || array instanceof Uint8Array;
  const reading = (make: () => Tensor) => () => {
    const result = tf.tidy(make);
    const data = result.dataSync();
    result.dispose();
    return [data];
  };
  /** It takes no 16-bit array, so its user must widen one first. Sums of integers are exact only as int32. */
  const matrix = (array: Numbers, rows: number) =>
    tf.tensor(
      takes(array) ? array : new Int32Array(array),
      [rows, array.length / rows],
      array instanceof Float32Array ? "float32" : "int32",
    );
  return {
    name: "tfjs wasm",
    prepare(part) {
      if (part.kind === "join")
        return reading(() =>
          tf.concat(
            part.list.map((array) => matrix(array, part.rows)),
            1,
          ),
        );
      if (part.kind === "reflect") {
        const widths = [part.border, part.border];
        return reading(() => tf.mirrorPad(matrix(part.source, part.side), [widths, widths], "reflect"));
      }
      if (part.kind === "reduce")
        return reading(() => {
          const x = matrix(part.source, part.source.length / part.columns);
          return tf.concat(
            part.ops.map((op) => tf[op === "add" ? "sum" : op](x, 0)),
            0,
          );
        });
      if (part.kind === "resize" && !part.antialias) {
        const { source, from, to, channels } = part;
        return reading(() => {
          const pixels = tf.image.resizeBilinear(tf.tensor(source, [...from, channels], "float32"), to, false, true);
          return tf.mul(tf.slice(tf.transpose(pixels, [2, 0, 1]), [0, 0, 0], [3, ...to]), 1 / 255);
        });
      }
      if (part.kind === "gather" && takes(part.table)) {
        const { table, width, indices } = part;
        const rows = () =>
          tf.gather(
            tf.tensor(table, [table.length / width, width], "float32"),
            tf.tensor(indices, [indices.length], "int32"),
          );
        return reading(rows);
      }
      if (part.kind !== "box" || !takes(part.from.array) || !isWhole(part.to)) return undefined;
      const { from, axes, scale } = part;
      function result() {
        let x = tf.tensor(from.array, from.shape, "float32");
        if (!isWhole(from)) x = tf.slice(x, from.start, from.size);
        if (axes.some((axis, i) => axis !== i)) x = tf.transpose(x, axes);
        return scale ? tf.mul(x, scale) : x;
      }
      return reading(result);
    },
  };
}
