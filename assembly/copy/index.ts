export { deinterleave, interleave, shuffle } from "./channels";
export { fill } from "./fill";
export { ragged } from "./ragged";
export { sweep } from "./sweep";
export { transpose } from "./transpose";
