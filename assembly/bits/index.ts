// Packed samples to and from words: integers of 1, 2 or 4 bytes that follow each other in a row.
//
// A row's first sample starts `phase` bits into its first byte, and the others follow at `stride` bits. Eight samples
// on, the phase is the same again, so one set of masks serves a whole row. The pitches from row to row are bytes.
// All three take the same arguments. `lowest` is the least value of a sample, and `signed` is said of the words.
export { decode } from "./decode";
export { encode } from "./encode";
export { encodeApart } from "./encode-apart";
