// The suites run in browsers too, so they bring their own assertions.

export function same(what: string, got: unknown, wanted: unknown) {
  const [gotText, wantedText] = [JSON.stringify(got), JSON.stringify(wanted)];
  if (gotText !== wantedText) throw new Error(`${what}: got ${gotText}, wanted ${wantedText}`);
}

/** Compares items as text, which works for NaN and bigints. */
export function holds(array, wanted: unknown[]) {
  same("values", Array.from(array, String), wanted.map(String));
}

export function throws(what: string, code: string, call: () => unknown) {
  try {
    call();
  } catch (error) {
    return same(`${what} (${error.message})`, error.code, code);
  }
  throw new Error(`${what}: no error, wanted ${code}`);
}

/** As `throws`, for a call that may go through a pool. */
export async function refuses(what: string, code: string, call: () => unknown) {
  try {
    await call();
  } catch (error) {
    return same(`${what} (${error.message})`, error.code, code);
  }
  throw new Error(`${what}: no error, wanted ${code}`);
}
