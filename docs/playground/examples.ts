/** As they appear in the editor. The page opens with the first. */
export const EXAMPLES: Record<string, string> = {
  "View: RGBA as three planes": `{
  "view": {
    "dtype": "uint8",
    "shape": [4, 8, 4]
  },
  "slice": ["...", ":3"],
  "transpose": [2, 0, 1]
}`,
  "View: padded rows, upside down": `{
  "view": {
    "dtype": "uint16",
    "shape": [5, 6],
    "byteStrides": [16, 2]
  },
  "flip": [0]
}`,
  "View: a window in a large image": `{
  "view": {
    "dtype": "uint8",
    "shape": [256, 256]
  },
  "slice": ["100:104", "50:56"]
}`,
  "Layout: a block of a matrix": `{
  "kind": "subarray",
  "type": "uint16",
  "shape": [8, 8],
  "size": [5, 4],
  "start": [1, 2],
  "order": "F"
}`,
  "Layout: a column, backwards": `{
  "kind": "vector",
  "type": "float32",
  "count": 6,
  "stride": -4
}`,
  "Layout: listed blocks": `{
  "kind": "indexed",
  "type": "int16",
  "blockLengths": [3, 1, 4],
  "displacements": [20, 2, 9]
}`,
  "Layout: a padded record": `{
  "kind": "struct",
  "fields": [
    { "type": "uint8" },
    { "type": "float64", "count": 3 },
    { "type": "int16" }
  ]
}`,
  "Mosaic: RGB with a constant alpha": `{
  "concat": [
    { "view": { "shape": [3, 4, 3] } },
    255
  ],
  "axis": 2
}`,
  "Mosaic: two channels, interleaved": `{
  "stack": [
    { "view": { "dtype": "int16", "shape": [8] } },
    { "view": { "dtype": "int16", "shape": [8] } }
  ],
  "axis": 1
}`,
  "Mosaic: a reflected border": `{
  "pad": { "view": { "shape": [4, 4] } },
  "widths": 2,
  "mode": "reflect"
}`,
  "Bits: 4-bit weights": `{
  "unpackBits": {
    "shape": [2, 8],
    "bits": 4,
    "bitOrder": "little",
    "signed": true
  }
}`,
  "Bits: 10-bit pixels in padded rows": `{
  "unpackBits": {
    "shape": [3, 4],
    "bits": 10,
    "bitOrder": "big",
    "bitStrides": [48, 10]
  }
}`,
};
