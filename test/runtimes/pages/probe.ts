import { RestrideError } from "restride";

/** Reports what the runtime allows, or throws if asked to. */
export default function probe({ fail = false }) {
  if (fail) throw new RestrideError("LIMIT", "asked to fail");
  return { isolated: globalThis.crossOriginIsolated };
}
