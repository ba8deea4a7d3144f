import { fail, invalid } from "../core/errors.js";
import { type Store, checkAccess, checkKept, checkSignal } from "./store.js";

/**
 * A store that reads a Blob, or a File that a user picked. A read is IO if the file has changed or gone since.
 *
 * @example
 * const store = blobStore(new Blob([Uint8Array.of(1, 2, 3)]));
 * console.log((await load(storedView(store))).get(2)); // 3
 */
export function blobStore(blob: Blob): Store {
  const { size, slice } = (blob as Partial<Blob> | undefined) ?? {};
  if (typeof size !== "number" || typeof slice !== "function") invalid("blobStore", "blob", "a Blob or a File", blob);
  return {
    byteLength: size,
    limits: { gapBytes: 512 * 1024, maxBytes: 4 * 1024 * 1024, concurrency: 4 },
    async read(byteOffset: number, into: Uint8Array, options?: { signal?: AbortSignal }): Promise<void> {
      const caller = "blobStore.read";
      checkAccess(caller, size, byteOffset, "into", into);
      const signal = checkSignal(caller, options?.signal);
      signal?.throwIfAborted();
      const end = byteOffset + into.length;
      const refuse = (got: string): never =>
        fail("IO", caller, `\`blob\` must still have its bytes ${byteOffset} to ${end}, got ${got}`);
      const sliced = blob.slice(byteOffset, end);
      const bytes = await sliced.arrayBuffer().catch((error: unknown) => refuse(String(error)));
      signal?.throwIfAborted();
      if (bytes.byteLength !== end - byteOffset) refuse(`${bytes.byteLength} bytes`);
      checkKept(caller, "into", into, bytes.byteLength);
      into.set(new Uint8Array(bytes));
    },
  };
}
