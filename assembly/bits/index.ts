// Packed samples to and from words: integers of 1, 2 or 4 bytes that follow each other in a row.
//
// A row's first sample starts `phase` bits into its first byte, and the others follow at `stride` bits. Eight samples
// on, the phase is the same again, so one set of masks serves a whole row. The pitches from row to row are bytes.
// All three kernels take the same arguments, with the packed side first. `lowest` is the least value that a sample can
// have, `signed` says whether the words are signed, and `big` whether the most significant bit comes first.
export { decode } from "./decode";
export { encode } from "./encode";
export { encodeApart } from "./encode-apart";
