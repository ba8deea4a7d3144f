// With every entry reaching all of the engine, the build keeps it in one chunk, which loads sooner than several.
import "./index.js";

export { blobStore } from "./stored/blob-store.js";
export { type StoredRegion, type StoredView, storedRegion, storedView } from "./stored/descriptions.js";
export { type StoredOptions, load, save } from "./stored/load-save.js";
export { ranges } from "./stored/ranges.js";
export type { Limits, Store } from "./stored/store.js";
export { urlStore } from "./stored/url-store.js";
