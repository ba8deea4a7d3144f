// The programs in this folder are compiled against the installed package, and never run.

type Same<A, B> = (<T>(value: T) => T extends A ? 1 : 2) extends <T>(value: T) => T extends B ? 1 : 2 ? true : false;

/** `typeOf(value).is<T>()` compiles only if the value's type is exactly T. `any` is not. */
export declare function typeOf<Actual>(value: Actual): {
  is<Wanted>(...mismatch: Same<Actual, Wanted> extends true ? [] : [got: Actual, wanted: Wanted]): void;
};
