// With every entry reaching all of the engine, the build keeps it in one chunk, which loads sooner than several.
import "./index.js";

export { blobStore } from "./stored/blob-store.js";
export { blocks } from "./stored/blocks.js";
export { type ChunkedView, type Chunks, chunkedView } from "./stored/chunks/chunked-view.js";
export { type StoredRegion, type StoredView, storedRegion, storedView } from "./stored/descriptions.js";
export { gather } from "./stored/gather.js";
export { load } from "./stored/load.js";
export { ranges } from "./stored/ranges.js";
export { save } from "./stored/save.js";
export type { StoredOptions } from "./stored/settings.js";
export type { Stored } from "./stored/sides.js";
export { histogram, minMax, reduce } from "./stored/statistics.js";
export type { Limits, Store } from "./stored/store.js";
export { urlStore } from "./stored/url-store.js";
