// With every entry reaching all of the engine, the build keeps it in one chunk, which loads sooner than several.
import "./index.js";

export { openNpy, readNpy } from "./formats/npy-read.js";
export { npyHeader, writeNpy } from "./formats/npy-write.js";
export { type Tensors, openSafetensors, readSafetensors } from "./formats/safetensors-read.js";
export { writeSafetensors } from "./formats/safetensors-write.js";
