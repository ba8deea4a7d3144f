// Libraries that resize pixels. Neither makes float planes, so for those a loop follows, as in their users' programs.
import { toUnitPlanes } from "../../kernels/loops/pipelines.js";
import type { Resize } from "../../task.js";
import { type Call, type Peer, load } from "../peer.js";

function finishing({ target }: Resize, resized: () => Promise<Uint8Array>): Call {
  if (target instanceof Uint8Array) return async () => [await resized()];
  return async () => void toUnitPlanes(await resized(), target);
}

interface Pica {
  resizeBuffer(options: object): Promise<Uint8Array>;
}

/** It takes only RGBA, and always antialiases. It has no linear filter; Hamming's has the same reach, and so the same work. */
export function pica(): Peer {
  const resizer = (load("pica") as (options: object) => Pica)({ features: ["js", "wasm"] });
  return {
    name: "pica",
    prepare(part) {
      if (part.kind !== "resize" || part.channels !== 4 || !part.antialias) return undefined;
      const { source, from, to } = part;
      const sizes = { height: from[0], width: from[1], toHeight: to[0], toWidth: to[1] };
      const filter = part.filter === "linear" ? "hamming" : "lanczos3";
      return finishing(part, () => resizer.resizeBuffer({ src: source, ...sizes, filter }));
    },
  };
}

interface SharpImage {
  resize(width: number, height: number, options: object): SharpImage;
  raw(): SharpImage;
  toBuffer(): Promise<Uint8Array>;
}
interface Sharp {
  (pixels: Uint8Array, options: object): SharpImage;
  concurrency(threads: number): void;
  cache(isOn: boolean): void;
}

/**
 * A native addon around libvips, here on one thread and with no cache of results. It always antialiases. It multiplies
 * RGBA by alpha and divides again; dropping alpha first, in this call or an earlier one, gains little.
 */
export function sharp(): Peer {
  const open = load("sharp") as Sharp;
  open.concurrency(1);
  open.cache(false);
  return {
    name: "sharp",
    prepare(part) {
      if (part.kind !== "resize" || !part.antialias) return undefined;
      const { source, from, to, channels } = part;
      const raw = { height: from[0], width: from[1], channels };
      const options = { fit: "fill", kernel: part.filter === "linear" ? "linear" : "lanczos3" };
      return finishing(part, () => open(source, { raw }).resize(to[1], to[0], options).raw().toBuffer());
    },
  };
}
