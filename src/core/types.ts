/** Any typed array, Buffer, DataView, ArrayBuffer or SharedArrayBuffer, at any alignment. */
export type Bytes = ArrayBufferView | ArrayBufferLike;
/** An array or a typed array of whole numbers or bigints. */
export type Integers = ArrayLike<number> | ArrayLike<bigint>;
/** "C": the last axis varies fastest. "F": the first does. */
export type Order = "C" | "F";
/** Whether an element's least ("little") or most ("big") significant byte comes first. */
export type ByteOrder = "little" | "big";

export const ORDERS: readonly Order[] = ["C", "F"];
export const BYTE_ORDERS: readonly ByteOrder[] = ["little", "big"];

/** A typed array or a DataView. A `View` has the fields of an ArrayBufferView too, and is kept out. */
export type PlainArray = ArrayBufferView & { readonly byteStrides?: undefined };

/** A function's options, or what `map` passes in their place, so that `arrays.map(view)` works. */
export type OptionsOrMapped<Options> = [options?: Options | undefined] | [index: number, list: readonly unknown[]];
