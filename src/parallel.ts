// With every entry reaching all of the engine, the build keeps it in one chunk, which loads sooner than several.
import "./index.js";

export { createPool } from "./parallel/create-pool.js";
export type { Pool } from "./parallel/pool-type.js";
