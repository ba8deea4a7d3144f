// Files that the page makes, for a visitor who has none at hand.
import { view } from "restride";
import { writeNpy } from "restride/formats";

/** The middle of step `index` of `length` steps from -1 to 1. */
const centred = (index: number, length: number) => (2 * index + 1) / length - 1;

/** As in a CT scan: a shell in air, around a ring, a bubble, and a speck of metal that calls for a stretch. */
function scan() {
  const [depth, height, width] = [48, 96, 128];
  const data = new Int16Array(depth * height * width).map((_, i) => {
    const x = centred(i % width, width);
    const y = centred(Math.floor(i / width) % height, height);
    const z = centred(Math.floor(i / (width * height)), depth);
    const radius = Math.sqrt(x * x + y * y + z * z * 0.8);
    if (radius > 0.92) return -1000 + 40 * Math.sin(30 * radius);
    if (radius > 0.84) return 1000 + 200 * y;
    if ((Math.sqrt((x + 0.15) ** 2 + y * y) - 0.4) ** 2 + (z - y / 4) ** 2 < 0.02) return 600 + 200 * x;
    if ((x - 0.55) ** 2 + (y + 0.25) ** 2 + z * z < 0.03) return -700;
    if ((x - 0.5) ** 2 + (y - 0.4) ** 2 + z * z < 0.003) return 3000;
    return 250 * Math.sin(9 * x + 5 * z) * Math.cos(7 * y);
  });
  return view(data, { shape: [depth, height, width] });
}

/** Hills, with NaN for the sea. */
function island() {
  const [height, width] = [300, 400];
  const data = new Float32Array(height * width).map((_, i) => {
    const [x, y] = [centred(i % width, width), centred(Math.floor(i / width), height)];
    let metres = 900 * (0.6 - x * x - y * y);
    for (let wave = 3; wave < 100; wave *= 1.9)
      metres += (600 / wave) * Math.sin(wave * (x + 0.3 * y) + wave) * Math.cos(wave * (y - 0.4 * x));
    return metres > 0 ? metres : NaN;
  });
  return view(data, { shape: [height, width] });
}

/** Coloured rings that grow ever finer, which tell the filters apart. */
function rings() {
  const side = 640;
  const data = new Uint8Array(side * side * 3).map((_, i) => {
    const pixel = Math.floor(i / 3);
    const [x, y] = [centred(pixel % side, side), centred(Math.floor(pixel / side), side)];
    const tint = [1 + x, 1 + y, 1 - x][i % 3] / 2;
    return 255 * tint * (0.6 + 0.4 * Math.cos(250 * (x * x + y * y)));
  });
  return view(data, { shape: [side, side, 3] });
}

/** By their names in the menu. The page opens with the first. */
export const SAMPLES = {
  "Scan: int16 volume": scan,
  "Island: float32, NaN": island,
  "Rings: uint8 RGB": rings,
};

export function sampleFile(name: keyof typeof SAMPLES): File {
  const make = SAMPLES[name];
  return new File([writeNpy(make()) as Uint8Array<ArrayBuffer>], `${make.name}.npy`);
}
