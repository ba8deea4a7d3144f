// `npm run bench:worklet`: the first `process` of the manual's AudioWorklet in Chromium, with and without its priming.
// A worklet's own clock counts whole milliseconds, so the times come from the browser's trace.
import { blocksOf } from "../../test/docs/blocks.js";
import { bundled, withChromium, withSite } from "../../test/runtimes/browser.js";
import { PROJECT } from "../../test/runtimes/programs.js";

/** Each has a new browser, so that nothing is compiled yet. */
const ROUNDS = 7;
const QUANTUM_MS = 128 / 48;

interface TraceEvent {
  name: string;
  /** Microseconds. */
  ts: number;
  dur: number;
}

const [{ code }] = blocksOf("docs/memory.md").filter(({ heading }) => heading === "Real time");
const unprimed = code.replace(/.*This primes it.*/, "");
if (unprimed === code) throw new Error("The recipe has no line that primes it");
const VARIANTS = {
  primed: code,
  "not primed": unprimed,
  "not primed, with stand-ins": unprimed.replace("encode.run()", "encode.run(input.length ? input : undefined)"),
};

/** Runs in the page. */
async function play(): Promise<void> {
  const context = new AudioContext({ sampleRate: 48_000 });
  await context.audioWorklet.addModule("worklet.js");
  const node = new AudioWorkletNode(context, "encoder", { channelCount: 2, channelCountMode: "explicit" });
  const tone = new OscillatorNode(context);
  tone.start();
  tone.connect(node).connect(context.destination);
  await context.resume();
  while (context.currentTime < 0.3) await new Promise((resolve) => setTimeout(resolve, 50));
  await context.close();
}

/** The milliseconds of each call of `process`, in order. */
function callsOf(worklet: string): Promise<number[]> {
  return withSite({ files: { "/index.html": "<!doctype html>", "/worklet.js": worklet } }, (url) =>
    withChromium(async (page) => {
      const browser = page.context().browser();
      await page.goto(url);
      await browser?.startTracing(page, { categories: ["disabled-by-default-audio-worklet"] });
      await page.evaluate(play);
      const { traceEvents } = JSON.parse(String(await browser?.stopTracing())) as { traceEvents: TraceEvent[] };
      const calls = traceEvents.filter(({ name }) => name === "AudioWorkletProcessor::Process");
      if (calls.length === 0) throw new Error("The trace has no call of `process`");
      return calls.sort((a, b) => a.ts - b.ts).map(({ dur }) => dur / 1000);
    }),
  );
}

function summary(times: number[]): string {
  const sorted = times.toSorted((a, b) => a - b);
  return `${sorted[sorted.length >> 1].toFixed(3)} ms (at most ${sorted[sorted.length - 1].toFixed(3)})`;
}

console.log(`A quantum at 48 kHz has ${QUANTUM_MS.toFixed(2)} ms. Medians of ${ROUNDS} browsers:`);
for (const [name, source] of Object.entries(VARIANTS)) {
  const worklet = await bundled(source, PROJECT);
  const rounds: number[][] = [];
  while (rounds.length < ROUNDS) rounds.push(await callsOf(worklet));
  const [first, later] = [rounds.map(([time]) => time), rounds.flatMap((times) => times.slice(1))];
  console.log(`${name}: the first call ${summary(first)}, later ones ${summary(later)}`);
}
