// Kernels move bytes. They never allocate or validate: the caller has checked bounds and overlap.
export { accumulate } from "./accumulate";
export { bounds } from "./bounds";
export { deinterleave, interleave, shuffle } from "./channels";
export { convert } from "./convert";
export { place, sortByColumn, widen } from "./entries";
export { fill } from "./fill";
export { ragged } from "./ragged";
export { scan } from "./sparse";
export { sweep } from "./sweep";
export { transpose } from "./transpose";
