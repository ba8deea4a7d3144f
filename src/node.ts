export { readRegion, writeRegion } from "./node/files.js";
