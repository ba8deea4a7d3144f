export { deinterleave, interleave, shuffle } from "./channels";
export { fill } from "./fill";
export { sweep } from "./sweep";
export { transpose } from "./transpose";
export { wordTable } from "./word-table";
