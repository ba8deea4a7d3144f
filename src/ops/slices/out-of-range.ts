import { checkChoice } from "../../core/checks.js";
import { fail, invalid, show } from "../../core/errors.js";

/**
 * What becomes of a start or an index that is not valid. "error" is OUT_OF_BOUNDS, "clamp" takes the nearest valid one,
 * "wrap" takes it modulo the axis's length, "restart" takes 0, and "skip" moves nothing.
 */
export type OutOfRange = "error" | "clamp" | "wrap" | "restart" | "skip";

const RULES: readonly OutOfRange[] = ["error", "clamp", "wrap", "restart", "skip"];

export const SKIPPED = -1;

export function checkRule(caller: string, value: unknown): OutOfRange {
  return checkChoice(caller, "outOfRange", value, RULES, "error");
}

/** The valid position, of 0 to `count` - 1, that an integer of any size stands for, or SKIPPED. NaN if there is none. */
export function resolve(given: unknown, count: number, rule: OutOfRange): number {
  let position = given as number;
  if (typeof given === "bigint") position = Number(rule === "wrap" && count ? given % BigInt(count) : given);
  else if (!Number.isInteger(given)) return NaN;
  if (position >= 0 && position < count) return position || 0;
  if (rule === "skip") return SKIPPED;
  if (rule === "error" || count === 0) return NaN;
  if (rule !== "wrap") return rule === "clamp" && position > 0 ? count - 1 : 0;
  position %= count;
  return position < 0 ? position + count : position || 0;
}

/** Says why `resolve` found no position. */
export function refuse(caller: string, name: string, given: unknown, count: number, axis: number): never {
  if (typeof given !== "bigint" && !Number.isInteger(given)) invalid(caller, name, "an integer", given);
  const range = count ? `from 0 to ${count - 1} on axis ${axis}` : `on axis ${axis}, which is empty`;
  return fail("OUT_OF_BOUNDS", caller, `\`${name}\` must lie ${range}, got ${show(given)}`);
}
