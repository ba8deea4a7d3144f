export { createPool } from "./parallel/create-pool.js";
export type { Pool } from "./parallel/pool-type.js";
