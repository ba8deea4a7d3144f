// Gets the editor's text, and answers with its tracing. See draw/tracer.ts.
import { describe } from "./describe/index.js";
import { tracingOf } from "./draw/tracing.js";

addEventListener("message", ({ data: text }: MessageEvent<string>) => {
  const tracing = tracingOf(describe(text));
  postMessage(tracing, { transfer: [tracing.trace, ...tracing.usedGroups].map(({ buffer }) => buffer) });
});
