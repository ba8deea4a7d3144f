import { copy, pack, packStream, unpackStream, view, viewOf } from "restride";
import { crc, noise } from "../../conformance/bytes.js";

/** Works on a canvas's own pixels, and sends a strided region through gzip and back. */
export default async function web() {
  const context = new OffscreenCanvas(3, 2).getContext("2d");
  context.fillStyle = "rgb(10 20 30)";
  context.fillRect(0, 0, 1, 2);
  const image = context.getImageData(0, 0, 3, 2);
  copy(viewOf(image).flip(1), viewOf(image));
  context.putImageData(image, 0, 0);

  const source = view(noise(3e6, 1), { dtype: "uint16", shape: [1000, 1500] }).slice({ step: -1 }, { step: 3 });
  const target = view(new Uint16Array(500_000), { shape: [500, 1000] }).transpose();
  const zipped = packStream(source).pipeThrough(new CompressionStream("gzip"));
  await zipped.pipeThrough(new DecompressionStream("gzip")).pipeTo(unpackStream(target));
  return {
    shape: viewOf(image).shape,
    lastPixel: [...context.getImageData(2, 1, 1, 1).data],
    unzipped: crc(pack(target)) === crc(pack(source)),
  };
}
