// Finds the bytes of a stored selection that belong to one part of a mosaic.
import { canonical } from "../form/canonical.js";
import { cut } from "../form/cut.js";
import { type ShiftedForm, loop } from "../form/form.js";
import { SOURCE } from "../nest/axis.js";
import { peeled, unitOf } from "../move/align.js";

/** On one axis of `length` indices, `count` of them from `first` on. */
export interface Interval {
  readonly length: number;
  readonly first: number;
  readonly count: number;
}

/** Takes the packed bytes of `whole` as a row-major array, and gives those of a box of it that is not empty. */
export function formOfBox(whole: ShiftedForm, box: readonly Interval[]): ShiftedForm {
  if (box.every(({ length, count }) => count === length)) return whole;
  const [{ length, first, count }, ...inner] = box;
  const rowBytes = whole.form.size / length;
  const rows = rowBytes % unitOf(whole.form) === 0 ? peeled(whole.form, rowBytes, SOURCE) : undefined;
  if (!rows) {
    const rowAt = (index: number): ShiftedForm => stretchOf(whole, index * rowBytes, (index + 1) * rowBytes);
    return joined(Array.from({ length: count }, (_, i) => formOfBox(rowAt(first + i), inner)));
  }
  const { form, at } = formOfBox({ form: rows.child, at: whole.at }, inner);
  const listed = rows.lookup?.entries?.subarray(first, first + count);
  if (!listed) return { form: loop(count, rows.stride, form), at: at + first * rows.stride };
  const offsets = new Float64Array(listed).map((offset) => at + offset);
  return canonical(offsets, [form]);
}

/** Packed bytes [from, to), as one form. */
export function stretchOf(whole: ShiftedForm, from: number, to: number): ShiftedForm {
  const shifted: ShiftedForm[] = [];
  cut(whole.form, whole.at, from, to, (form, at) => shifted.push({ form, at }));
  return joined(shifted);
}

function joined(shifted: readonly ShiftedForm[]): ShiftedForm {
  if (shifted.length === 1) return shifted[0];
  const forms = shifted.map(({ form }) => form);
  return canonical(new Float64Array(shifted.map(({ at }) => at)), forms);
}
