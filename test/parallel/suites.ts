/** The conformance suites that call a function of the pool's. */
export const POOL_SUITES = [
  "layouts",
  "views",
  "overlaps",
  "slices",
  "gathers",
  "conversions",
  "quantisings",
  "mosaics",
  "bits",
  "reductions",
  "resizes",
  "mixes",
  "sparse",
  "selections",
];
