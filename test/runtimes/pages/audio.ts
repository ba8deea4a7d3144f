/** Plays a ramp and its negative through the worklet whose code is `source`. */
export default async function audio({ source, quanta }) {
  const context = new OfflineAudioContext(2, 128 * quanta, 48_000);
  await context.audioWorklet.addModule(URL.createObjectURL(new Blob([source], { type: "text/javascript" })));
  const buffer = context.createBuffer(2, context.length, context.sampleRate);
  const left = Float32Array.from({ length: context.length }, (_, i) => (i % 30_000) / 32768);
  const right = left.map((x) => 0 - x);
  buffer.copyToChannel(left, 0);
  buffer.copyToChannel(right, 1);

  const player = new AudioBufferSourceNode(context, { buffer });
  const node = new AudioWorkletNode(context, "swap", { outputChannelCount: [2] });
  player.connect(node).connect(context.destination);
  player.start();
  const played = await context.startRendering();
  const report = new Promise((resolve) => (node.port.onmessage = ({ data }) => resolve(data)));
  node.port.postMessage("report");
  const swapped = [right, left].every((wanted, i) => played.getChannelData(i).every((x, k) => x === wanted[k]));
  return { ...(await report), swapped };
}
