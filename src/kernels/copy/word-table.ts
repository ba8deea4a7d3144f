// Moves a copy with many short axes by a table of word offsets. A sweep has only two loops, so its calls would be too
// short.
import { type Axis, takeLoop } from "../../nest/axis.js";
import { type Kernel, type Step, call, repeatAll } from "../../nest/steps.js";
import { type EngineChoice, itemCost } from "./costs.js";
import { type Copy, fieldBytes } from "./fields.js";
import { COPY_WASM } from "./wasm.generated.js";

interface WordTable {
  readonly width: number;
  /** A source and a target offset for each word. */
  readonly table: Int32Array;
  readonly outer: Axis;
}

// `npm run bench:sweep -- --kind copies` measures both thresholds.

/** The most words in a table. A longer one takes longer to build and to load, and a shorter one takes more calls. */
const MOST_WORDS = 1024;
/**
 * The most words in a cell. If this is higher, long cells go word by word where a sweep would move them whole; if
 * lower, more copies are left to short sweeps.
 */
const MOST_CELL_WORDS = 8;

const SIMD_WORD_TABLE: Kernel<WordTable> = {
  engine: "simd",
  wasm: COPY_WASM,
  run({ width, table, outer }, source, from, target, to, { workspace }) {
    const list = workspace.loadList(table);
    workspace
      .kernels(COPY_WASM)
      .wordTable(
        source.origin + from,
        target.origin + to,
        width,
        list,
        table.length / 2,
        outer.count,
        outer.source,
        outer.target,
      );
  },
};

const JS_WORD_TABLE: Kernel<WordTable> = {
  engine: "js",
  run({ width, table, outer }, { words: source }, from, { words: target }, to) {
    for (let row = 0; row < outer.count; row++, from += outer.source, to += outer.target)
      for (let i = 0; i < table.length; i += 2)
        if (width === 4) target.setUint32(to + table[i + 1], source.getInt32(from + table[i], true), true);
        else if (width === 2) target.setUint16(to + table[i + 1], source.getInt16(from + table[i], true), true);
        else target.setUint8(to + table[i + 1], source.getInt8(from + table[i]));
  },
};

export function planWordTable({ axes, fields }: Copy, choice: EngineChoice): Step | undefined {
  const simd = choice === "simd";
  const bits = fields.reduce((all, { bytes, swap }) => all | (swap > 1 ? 1 : bytes), simd ? 8 : 4);
  const width = bits & -bits;
  if (choice === "runs" || fieldBytes(fields) > MOST_CELL_WORDS * width) return undefined;

  const offsets: number[] = [];
  for (const { source, target, bytes, swap } of fields)
    for (let at = 0; at < bytes; at += width) offsets.push(source + (at ^ (swap - 1)), target + at);
  const rest = [...axes];
  while (rest.length > 0 && offsets.length * rest[rest.length - 1].count <= 2 * MOST_WORDS) {
    // Each index of the axis repeats the entries of the index before it, a stride further on.
    const { count, strides } = rest.pop() as Axis;
    const { length } = offsets;
    for (let i = length; i < count * length; i++) offsets.push(offsets[i - length] + strides[i & 1]);
  }
  const wordCount = offsets.length / 2;
  if (offsets.some((offset) => offset !== (offset | 0))) return undefined;

  const outer = takeLoop(rest);
  const params = { width, table: new Int32Array(offsets), outer };
  const cost = outer.count * wordCount * itemCost(simd ? "simd" : "js", width, 1);
  const label = `table of ${wordCount} words`;
  return repeatAll(rest, call(simd ? SIMD_WORD_TABLE : JS_WORD_TABLE, params, cost, label, [outer]));
}
