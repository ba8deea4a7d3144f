// Turns |x| > tolerance, for any dtype, into the one test on integers that the kernels make.
import type { DType, DTypeInfo } from "../../core/dtypes.js";
import { fail, invalid } from "../../core/errors.js";
import { readScalar } from "../../describe/scalars.js";
import type { KeepTest } from "../../kernels/sparse/scan-js.js";

export function checkTolerance(caller: string, given: unknown, element: DTypeInfo): KeepTest {
  const tolerance = given === undefined ? 0 : given;
  if (typeof tolerance !== "number" || !(tolerance >= 0)) invalid(caller, "tolerance", "a number of at least 0", given);
  if (tolerance > 0 && element.bytes > element.wordBytes)
    fail("UNSUPPORTED", caller, `\`tolerance\` must be 0 for ${element.name}, got ${tolerance}`);

  return tolerance > 0 ? testFor(element, tolerance) : (exactTests[element.name] ??= testFor(element, 0));
}

const exactTests: Partial<Record<DType, KeepTest>> = {};

function testFor(element: DTypeInfo, tolerance: number): KeepTest {
  const bits = BigInt(8 * Math.min(element.bytes, 8));
  const sign = 1n << (bits - 1n);
  const [mask, below, above] = droppedRange(element, tolerance, sign);
  // Flipping the sign bit of both sides makes an unsigned comparison a signed one.
  return [mask, below ^ sign, (below + above) ^ sign].flatMap((word) => {
    const repeated = (word * (2n ** 64n - 1n)) / (2n * sign - 1n);
    const halves = [repeated, repeated >> 32n].map((half) => Number(BigInt.asIntN(32, half)));
    return [...halves, ...halves];
  });
}

/** An element is dropped if `x & mask`, as an integer, lies from `-below` to `above`. */
function droppedRange(
  { name, kind }: DTypeInfo,
  tolerance: number,
  sign: bigint,
): [mask: bigint, below: bigint, above: bigint] {
  const all = 2n * sign - 1n;
  const atMost = (most: bigint): bigint => (tolerance < most ? BigInt(Math.floor(tolerance)) : most);
  if (name === "bool") return [all, 0n, tolerance < 1 ? 0n : all];
  if (name === "complex64") return [0x7fffffff7fffffffn, 0n, 0n];
  if (kind === "unsigned") return [all, 0n, atMost(all)];
  if (kind === "signed") return [all, atMost(sign), atMost(sign - 1n)];

  // Floats without their sign are in the order of their bits, with NaN last. So the last to drop is found bit by bit.
  const tried = new BigUint64Array(1);
  const bytes = new Uint8Array(tried.buffer);
  for (let bit = sign >> 1n; bit && tolerance > 0; bit >>= 1n) {
    tried[0] += bit;
    if (!(Number(readScalar(bytes, 0, name, false)) <= tolerance)) tried[0] -= bit;
  }
  return [sign - 1n, 0n, tried[0]];
}
