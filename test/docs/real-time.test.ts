// The AudioWorklet of docs/memory.md, in Chromium. `npm run bench:worklet` times it.
import { expect, test } from "vitest";
import { bundled, withChromium, withSite } from "../runtimes/browser.js";
import { skipWithout } from "../runtimes/programs.js";
import { blocksOf } from "./blocks.js";

const [{ code }] = blocksOf("docs/memory.md").filter(({ heading }) => heading === "Real time");

/** Reports each quantum's last frame, and the arrays that it made. Its fields are set only after the recipe's constructor. */
const WATCHED = `
  import { arraysMade } from "../runtimes/pages/count-arrays.js";
  registerProcessor("watched", class extends Encoder {
    isPlaying = true;
    process(inputs) {
      const before = arraysMade;
      const goesOn = super.process(inputs);
      if (this.isPlaying) this.port.postMessage({ made: arraysMade - before, frame: [this.frames[254], this.frames[255]] });
      return goesOn;
    }
  });`;

/** Runs in the page. Gives the recipe a constant on each of so many channels, and resolves to the first quantum's report. */
async function play(channelCount: number) {
  const context = new OfflineAudioContext(2, 256, 48_000);
  await context.audioWorklet.addModule("worklet.js");
  const node = new AudioWorkletNode(context, "watched");
  const report = new Promise((resolve) => (node.port.onmessage = ({ data }) => resolve(data)));
  if (channelCount > 0) {
    const buffer = context.createBuffer(channelCount, context.length, context.sampleRate);
    for (let i = 0; i < channelCount; i++) buffer.getChannelData(i).fill([0.5, -1][i]);
    const player = new AudioBufferSourceNode(context, { buffer });
    player.connect(node);
    player.start();
  }
  node.connect(context.destination);
  await context.startRendering();
  return report;
}

test("the first quantum is right and makes no array, for stereo, mono and no input", async (context) => {
  skipWithout("chromium", context);
  const files = { "/index.html": "<!doctype html>", "/worklet.js": await bundled(code + WATCHED, import.meta.dirname) };
  await withSite({ files }, (url) =>
    withChromium(async (page) => {
      await page.goto(url);
      expect(await page.evaluate(play, 2)).toEqual({ made: 0, frame: [16384, -32768] });
      expect(await page.evaluate(play, 1)).toEqual({ made: 0, frame: [16384, 16384] });
      expect(await page.evaluate(play, 0)).toEqual({ made: 0, frame: [0, 0] });
    }),
  );
});
