// The map of a scratch block. Every workspace has one for each thread, and plans name places in it.

export interface Slot {
  readonly at: number;
  readonly bytes: number;
}

const KiB = 1024;
let taken = 0;

/** Slots start at different places in a page, so that data on its way through several does not fight for cache sets. */
function slot(bytes: number, skew = 0): Slot {
  const at = taken + skew;
  taken += bytes + 5 * 64;
  return { at, bytes };
}

/** Lookups and ragged lists stream through here, as int32. */
export const LIST_SLOT = slot(64 * KiB);
/** A tile of the source on its way in. */
export const SOURCE_SLOT = slot(1152 * KiB);
/**
 * A tile of the target on its way out. Large arrays start 0 or 16 bytes into a cache line, and the skew keeps their rows
 * from lying 16 bytes past this slot's, modulo a page: AMD processors copy such runs ten times slower.
 */
export const TARGET_SLOT = slot(4608 * KiB, 32);
/** Packed bytes between two forms whose loops do not line up, or that overlap. */
export const WINDOW_SLOT = slot(128 * KiB);
/** For operations that compute. They may run any move into and out of it. */
export const WORK_SLOT = slot(2048 * KiB);

export const SCRATCH_BYTES = taken;
