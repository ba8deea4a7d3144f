// Puts the arrays of one case into the memory under test, each between guard bytes.
import { same } from "./assertions.js";
import { crc, noise } from "./bytes.js";

const GUARD_BYTES = 64;

/** `turn` goes up by one with each array. */
export const PLACEMENTS = {
  plain: { misaligned: false, inArena: () => false },
  odd: { misaligned: true, inArena: () => false },
  arena: { misaligned: false, inArena: () => true },
  mixed: { misaligned: true, inArena: (turn: number) => turn % 2 === 0 },
};

/** Calls `work` with `place`, which copies bytes to their place and returns them there. Then checks the guards. */
export async function withPlacement({ misaligned, inArena }, arena, seed: number, work) {
  const guards = [];
  const allocated = [];
  let placed = 0;

  function place(bytes: Uint8Array) {
    const turn = seed + placed++;
    const start = GUARD_BYTES + (misaligned ? 1 + (turn % 7) : 0);
    const end = start + bytes.length;
    const whole = inArena(turn) ? arena.alloc("uint8", end + GUARD_BYTES) : new Uint8Array(end + GUARD_BYTES);
    if (inArena(turn)) allocated.push(whole);
    whole.set(bytes, start);
    for (const guard of [whole.subarray(0, start), whole.subarray(end)]) {
      guard.set(noise(guard.length, 100 + guards.length));
      guards.push({ guard, sum: crc(guard) });
    }
    return whole.subarray(start, end);
  }

  try {
    await work(place);
    for (const { guard, sum } of guards) same("guard bytes", crc(guard), sum);
  } finally {
    for (const array of allocated) arena.free(array);
  }
}
