// Finding a field of NumPy's records by its path, such as "pose.turn".
import { type Geometry, denseStrides } from "../form/strides.js";
import type { Field, NpyType, Records, Scalar } from "./npy-types.js";

/** Elements of one type, and where they lie in the file. */
export interface Elements<Type = NpyType> extends Geometry {
  readonly type: Type;
}

/** The same elements, with the axes that their type has after those of the array. */
export function withOwnAxes(elements: Elements): Elements<Scalar | Records> {
  const { type, at, lengths, strides } = elements;
  if (type.kind !== "subarray") return { type, at, lengths, strides };
  return withOwnAxes({
    type: type.item,
    at,
    lengths: [...lengths, ...type.lengths],
    strides: [...strides, ...denseStrides(type.lengths, type.item.bytes, "C")],
  });
}

/** A name may have dots of its own, as a table's "Sepal.Length" has. Such a name comes before a nested field. */
export function findField(array: Elements, path: string): Elements | undefined {
  const { type, at, lengths, strides } = withOwnAxes(array);
  if (type.kind !== "records") return undefined;
  const placed = (field: Field): Elements => ({ type: field.type, at: at + field.byteOffset, lengths, strides });
  const named = type.fields.get(path);
  if (named) return placed(named);
  for (const [name, field] of type.fields) {
    const inner = path.startsWith(`${name}.`) && findField(placed(field), path.slice(name.length + 1));
    if (inner) return inner;
  }
  return undefined;
}

/** The paths of the fields that are not records themselves. */
export function fieldPaths(type: NpyType, path?: string): string[] {
  if (type.kind === "subarray") return fieldPaths(type.item, path);
  if (type.kind === "scalar") return [path as string];
  return [...type.fields].flatMap(([name, field]) =>
    fieldPaths(field.type, path === undefined ? name : `${path}.${name}`),
  );
}
