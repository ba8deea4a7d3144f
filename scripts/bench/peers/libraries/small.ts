// Libraries that do one of the jobs.
import { Buffer } from "node:buffer";
import { type Peer, load } from "../peer.js";

export const nodeBuffer = (): Peer => ({
  name: "Buffer",
  prepare(part) {
    if (part.kind === "concatenate") return () => [Buffer.concat(part.list)];
    if (part.kind !== "swap16") return undefined;
    const { source, target } = part;
    const bytes = Buffer.from(target.buffer, target.byteOffset, target.byteLength);
    return () => {
      target.set(source);
      return void bytes.swap16();
    };
  },
});

export function thingSparse(): Peer {
  type Matrix = Record<"rows" | "cols" | "data", number[]>;
  const { CSR } = load("@thi.ng/sparse") as { CSR: { fromDense(m: number, n: number, dense: Float32Array): Matrix } };
  return {
    name: "@thi.ng/sparse",
    prepare(part) {
      if (part.kind !== "toSparse" || part.format !== "csr") return undefined;
      return () => {
        const { rows, cols, data } = CSR.fromDense(...part.shape, part.dense);
        return [rows, cols, data];
      };
    },
  };
}
