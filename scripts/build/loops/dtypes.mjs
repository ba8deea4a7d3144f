// The table of dtypes in src/core/dtypes.ts, for the templates. Node 20 cannot import TypeScript, so esbuild compiles it.
import { build } from "esbuild";

/** @import { DTypeInfo } from "../../../src/core/dtypes.js" */

const { outputFiles } = await build({ entryPoints: ["src/core/dtypes.ts"], bundle: true, format: "esm", write: false });

/** @type {typeof import("../../../src/core/dtypes.js")} */
const table = await import(`data:text/javascript,${encodeURIComponent(outputFiles[0].text)}`);

export const { DTYPES } = table;

/** The dtypes that have a typed array of their own. */
const NATIVE_DTYPES = Object.values(DTYPES).filter(
  ({ name }) => table.ownDType(table.freshArray("build", name, 0)).name === name,
);

/** @type {(dtype: DTypeInfo) => boolean} */
export const isBigInt = ({ kind, bytes }) => kind !== "float" && bytes === 8;

/**
 * What follows "get" and "set" in the names of DataView's methods for a native dtype, such as "BigInt64".
 * @type {(dtype: DTypeInfo) => string}
 */
export const accessorOf = (dtype) => (isBigInt(dtype) ? "Big" : "") + dtype.name[0].toUpperCase() + dtype.name.slice(1);

/**
 * The name of DataView's method that stores a native dtype. Signed integers take the unsigned one, for the reason that
 * docs/architecture.md gives, under "Adding a kernel".
 * @type {(dtype: DTypeInfo) => string}
 */
export const setterOf = (dtype) => `set${accessorOf(dtype).replace(/^Int/, "Uint")}`;

/**
 * An object literal with an entry for each native dtype.
 * @type {(entry: (dtype: DTypeInfo) => string) => string}
 */
export const byNativeDType = (entry) =>
  `{\n${NATIVE_DTYPES.map((dtype) => `${dtype.name}: ${entry(dtype)}`).join(",\n")}\n}`;
