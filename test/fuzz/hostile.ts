// Spoils a valid case. The only outcomes allowed are a RestrideError with nothing written, or one result on all paths.
import { Buffer } from "node:buffer";
import { RestrideError } from "../../src/index.js";
import { crc } from "../conformance/bytes.js";
import { Call, isRecord, print } from "./calls.js";
import { same } from "./compare.js";
import { generate } from "./fuzz.js";
import { Random } from "./random.js";
import { Run, type Setting, openSettings } from "./settings.js";
import type { Trial } from "./trial.js";

/** No argument that is an integer takes one of these. */
const NEVER_INTEGERS = [NaN, 0.5, -1.5, "1", true, Symbol("hostile"), () => 1, [[]], Promise.resolve(1)];
const OTHERS = [undefined, null, {}, [], -1, 0, 1, -0, Infinity, -Infinity, 2 ** 53, -(2 ** 53), 1e300, 7n, 2n ** 64n];
const TAKE_FRACTIONS = new Set([
  "subtract",
  "scale",
  "divide",
  "bias",
  "clamp",
  "ignore",
  "fill",
  "tolerance",
  "range",
  "quantile",
  "matrix",
]);
const NEVER_NOTATION = ["", "a", "1:2:3:4", "::0", "1.5", "1:b", "--1", "0x1", "1e1", "..", "...:", "1,2"];
const TAKE_MASKS = new Set(["gather", "scatter", "rows", "columns"]);

/** Every place in a call where a value stands, with the name of the option, or else the function, that it is given to. */
function sitesOf(holder, found = [], option = "", seen = new Set()) {
  if (seen.has(holder)) return found;
  seen.add(holder);
  if (holder instanceof Call) {
    if (holder.receiver) sitesOf(holder.receiver, found, "", seen);
    return sitesOf(holder.args, found, holder.name, seen);
  }
  for (const key of Object.keys(holder).slice(0, 12)) {
    const [value, name] = [holder[key], Array.isArray(holder) ? option : key];
    found.push({ holder, key, option: name });
    if (value instanceof Call || Array.isArray(value) || isRecord(value)) sitesOf(value, found, name, seen);
  }
  return found;
}

/** Returns whether the call must now be refused. */
function spoil(random: Random, call: Call) {
  const { holder, key, option } = random.pick(sitesOf(call));
  const value = holder[key];
  const style = random.below(3);
  if (style === 0 && isRecord(value)) {
    value.stide = 1;
    // A sparse matrix may have other fields.
    return !("format" in value && "shape" in value);
  }
  if (style === 0 && option === "slice") {
    holder[key] = random.pick(NEVER_NOTATION);
    return true;
  }
  if (style === 1 && Number.isInteger(value)) holder[key] = value + random.pick([2 ** 32, -(2 ** 32), 2 ** 33, 1, -1]);
  else holder[key] = random.pick(random.chance(0.5) ? NEVER_INTEGERS : OTHERS);
  const isNotation = option === "slice" && holder[key] === "1";
  const isMask = TAKE_MASKS.has(option) && holder.length === 1 && holder[key] === true;
  if (isNotation || isMask) return false;
  // A list of booleans and anything else is neither a mask nor indices.
  if (TAKE_MASKS.has(option) && typeof value === "boolean") return holder.length > 1 && holder[key] !== true;
  return Number.isInteger(value) && NEVER_INTEGERS.includes(holder[key]) && !TAKE_FRACTIONS.has(option);
}

/** The error's code, or "done". */
async function attempt(run: Run, call: Call) {
  try {
    await run.value(call);
    return "done";
  } catch (error) {
    if (error instanceof RestrideError && /^[\w.]+: /.test(error.message)) return error.code;
    throw error;
  }
}

function checkGuards(run: Run, { blocks, before }: Trial) {
  const forgive = (actual: Uint8Array) =>
    blocks.forEach(({ start, end }) => actual.set(before.subarray(start, end), start));
  run.checkMemory(before, [forgive]);
}

/** `into` is working space there. */
const mayWrite = ({ name }: Call) => name === "toSparse";

/** A source of any shape can be resized, so a border that has grown to billions of samples is valid, and takes minutes to sum. */
function resizesHugeSource(run: Run, { name, args: [source] }: Call) {
  if (name !== "resize" || !(source instanceof Call) || source.name === "view") return false;
  try {
    return run.value(source).elementCount > 2 ** 24;
  } catch {
    return false;
  }
}

async function withBadArgument(random: Random, trial: Trial, settings: Setting[]) {
  const [{ call }] = trial.steps;
  const mustRefuse = spoil(random, call);
  if (resizesHugeSource(new Run(trial, settings[0]), call)) return false;
  const outcomes = new Set<string>();
  for (const setting of settings) {
    const run = new Run(trial, setting);
    const outcome = await attempt(run, call);
    if (outcome === "done" || mayWrite(call)) checkGuards(run, trial);
    else run.checkMemory(trial.before, []);
    outcomes.add(outcome);
  }
  same("the number of outcomes", outcomes.size, 1);
  if (mustRefuse) same("whether it was refused", !outcomes.has("done"), true);
  return !outcomes.has("done");
}

/** One buffer is transferred or shrunk, after the arguments were described and before the call. */
async function withLostBuffer(random: Random, trial: Trial) {
  const [{ call }] = trial.steps;
  const lost = random.pick(trial.blocks);
  const [images, transfers] = [[], random.chance(0.5)];
  // A bare buffer that shrank would simply be a shorter one, and with a byte to spare none is passed bare.
  const spare = transfers ? 0 : 1;
  for (const loses of [false, true]) {
    const buffers = trial.blocks.map(
      ({ start, end }) => new ArrayBuffer(end - start + spare, { maxByteLength: end - start + 1 }),
    );
    const run = new Run(trial, {
      name: "",
      home: ({ index, start, end }) => ({ buffer: buffers[index], shift: -start, low: start, high: end }),
    });
    const image = () => buffers.map((buffer, index) => (index === lost.index ? 0 : crc(Buffer.from(buffer))));
    try {
      run.value([call.receiver, ...call.args]);
    } catch {
      return false;
    }
    const [buffer, before] = [buffers[lost.index], image()];
    if (loses && transfers) structuredClone(buffer, { transfer: [buffer] });
    else if (loses) buffer.resize(random.below(lost.end - lost.start || 1));
    const outcome = await attempt(run, call);
    if (loses && outcome !== "done") {
      if (!mayWrite(call)) same("the other buffers", image(), before);
      return true;
    }
    images.push(image());
  }
  // It did not need what was lost.
  if (trial.open) same("the other buffers", images[1], images[0]);
  return false;
}

/** Throws a description of the first failure. */
export async function fuzzHostile(firstSeed: number, cases: number) {
  const settingsFor = openSettings();
  const tally = { cases: 0, refused: 0 };
  for (let seed = firstSeed; tally.cases < cases; seed++) {
    const random = new Random(seed);
    const trial = generate(random, "all", "small");
    if (!trial?.blocks.length || sitesOf(trial.steps[0].call).length === 0) continue;
    const settings = settingsFor(trial, seed).filter(({ name }) => ["js", "staged", "an arena"].includes(name));
    try {
      if (await (seed % 4 ? withBadArgument(random, trial, settings) : withLostBuffer(random, trial))) tally.refused++;
      tally.cases++;
    } catch (cause) {
      throw new Error(`seed ${seed}: ${cause}\n  ${print(trial.steps[0].call)}`, { cause });
    }
  }
  return tally;
}
