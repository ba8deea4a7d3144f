// Importing this counts every array and buffer that the realm makes from then on.
export let arraysMade = 0;
for (const name of [
  "ArrayBuffer",
  "DataView",
  "Int8Array",
  "Uint8Array",
  "Uint8ClampedArray",
  "Int16Array",
  "Uint16Array",
  "Int32Array",
  "Uint32Array",
  "BigInt64Array",
  "BigUint64Array",
  "Float32Array",
  "Float64Array",
])
  globalThis[name] = new Proxy(globalThis[name], { construct: (Type, args) => (arraysMade++, new Type(...args)) });

// These methods make their result without calling a global constructor.
const TYPED_ARRAY = Object.getPrototypeOf(Uint8Array.prototype);
for (const [prototype, names] of [
  [TYPED_ARRAY, ["subarray", "slice", "map", "filter", "toReversed", "toSorted", "with"]],
  [ArrayBuffer.prototype, ["slice"]],
  [Array.prototype, ["slice", "map", "filter", "flatMap", "concat", "toReversed", "toSorted", "with"]],
])
  for (const name of names)
    prototype[name] = new Proxy(prototype[name], {
      apply: (method, self, args) => (arraysMade++, Reflect.apply(method, self, args)),
    });
