// Stands for the global `WeakRef` in the build for workerd, which has none under older compatibility dates.

/** A reference whose target is gone at once. The library holds weakly only what saves it time. */
class EmptyRef {
  deref() {
    return undefined;
  }
}

export const WeakRef = globalThis.WeakRef ?? EmptyRef;
