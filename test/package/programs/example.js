/** A first use of the package. The image is large enough to reach the kernels. */
export function example({ backend, copy, pack, region, RestrideError, vector, view }) {
  const everyOther = vector("uint8", { count: 4, stride: 2 });
  const odd = [...pack(region(Uint8Array.of(0, 1, 2, 3, 4, 5, 6, 7), everyOther, { byteOffset: 1 }))];

  const pixels = 100_000;
  const rgba = Uint8Array.from({ length: 4 * pixels }, (_, i) => i % 251);
  const split = new Uint8Array(rgba.length);
  copy(view(rgba, { shape: [pixels, 4] }).transpose(), split);
  const planes = split.every((value, i) => value === rgba[4 * (i % pixels) + Math.floor(i / pixels)]);

  let error;
  try {
    region(new Uint8Array(2), everyOther);
  } catch (thrown) {
    error = thrown instanceof RestrideError && thrown.code;
  }
  return JSON.stringify({ backend: backend(), odd, planes, error });
}
