// With every entry reaching all of the engine, the build keeps it in one chunk, which loads sooner than several.
import "./index.js";

export { fileStore } from "./node/file-store.js";
export { readRegion, writeRegion } from "./node/files.js";
