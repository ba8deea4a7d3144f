// The demo's data, which is made up so that nothing has to be downloaded.
import { Random } from "../bench/random.js";

/** In Hounsfield units, as a CT scan has them. */
const [AIR, NOISE, SOFTEST, DENSEST] = [-1000, 64, -700, 1500];
const BEADS = 420;
/** The turn from one seed of a sunflower to the next, in radians. */
const GOLDEN_ANGLE = Math.PI * (3 - Math.sqrt(5));

/** A dome of round beads in noisy air, which from above look like a sunflower. The outer ones are larger and denser. */
export function makeScan([depth, height, width]: number[]): Int16Array {
  const voxels = new Int16Array(depth * height * width);
  const noise = new Random(1).bytes(voxels.length);
  for (let i = 0; i < voxels.length; i++) voxels[i] = AIR + (noise[i] % NOISE);

  for (let bead = 0; bead < BEADS; bead++) {
    const outward = Math.sqrt((bead + 0.5) / BEADS);
    const radius = width * (0.011 + 0.008 * outward);
    const peak = SOFTEST - AIR + (DENSEST - SOFTEST) * (0.3 + 0.7 * outward);
    const centreZ = depth * (0.2 + 0.6 * outward ** 2);
    const centreY = height * (0.5 + 0.38 * outward * Math.sin(bead * GOLDEN_ANGLE));
    const centreX = width * (0.5 + 0.38 * outward * Math.cos(bead * GOLDEN_ANGLE));
    for (let z = Math.ceil(centreZ - radius); z < centreZ + radius; z++)
      for (let y = Math.ceil(centreY - radius); y < centreY + radius; y++)
        for (let x = Math.ceil(centreX - radius); x < centreX + radius; x++) {
          const inside = 1 - ((z - centreZ) ** 2 + (y - centreY) ** 2 + (x - centreX) ** 2) / radius ** 2;
          if (inside > 0) voxels[(z * height + y) * width + x] += peak * inside;
        }
  }
  return voxels;
}

/** 256 opaque RGBA colours, from black through red and yellow to white. */
export function makePalette(): Uint8Array {
  const colours = new Uint8ClampedArray(256 * 4);
  for (let level = 0; level < 256; level++) colours.set([3 * level, 3 * level - 255, 3 * level - 510, 255], 4 * level);
  return new Uint8Array(colours.buffer);
}
