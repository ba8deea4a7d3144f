// Random mosaics: parts joined or split along any axis, and borders of every mode.
import * as restride from "../../../src/index.js";
import { product } from "../task.js";
import type { ElementType } from "../workload.js";
import { type Maker, denseSide, randomShape, widthOf } from "./case.js";
import { compile, forLoop, innermostLoop, nestedLoop } from "./loops.js";

const DTYPES: ElementType[] = ["uint8", "uint8", "int16", "float32", "float32", "float64"];
const CONSTANT = 7;
const SCALE = 1 / 256;
/** From this many elements on, a user would call `set` or `fill`. */
const LONG_RUN = 64;

/** Moves `length` elements. Each side is an array's name and the code for its first index. No source means a fill. */
function moveRun([to, toAt]: string[], [from, fromAt]: string[], length: number, isScaled: boolean): string {
  const value = `${from ? `${from}[${fromAt} + i]` : CONSTANT}${isScaled ? ` * ${SCALE}` : ""}`;
  if (length < LONG_RUN || isScaled) return innermostLoop("i", length, `${to}[${toAt} + i] = ${value};`);
  if (!from) return `${to}.fill(${CONSTANT}, ${toAt}, ${toAt} + ${length});`;
  return `${to}.set(${from}.subarray(${fromAt}, ${fromAt} + ${length}), ${toAt});`;
}

const join: Maker = (random, bytes, alloc) => {
  const dtype = random.pick(DTYPES);
  const [isSplit, isScaled, isStack] = [random.chance(0.3), random.chance(0.3), random.chance(0.5)];
  const targetDType = isScaled ? "float32" : dtype;
  const width = Math.max(widthOf(dtype), widthOf(targetDType));
  const count = random.pick([2, 2, 3, 3, 4, 5, 8, 12]);
  const base = randomShape(random, bytes / width / count);
  const axis = random.below(base.length + Number(isStack));
  const shapeWith = (length: number) => [...base.slice(0, axis), length, ...base.slice(isStack ? axis : axis + 1)];
  const hasConstant = !isSplit && random.chance(0.3);
  const lengths = Array.from({ length: count }, (_, k) =>
    isStack || (hasConstant && k === count - 1) ? 1 : Math.ceil(base[axis] * (0.3 + 0.7 * random.next())),
  );
  const shape = shapeWith(lengths.reduce((a, b) => a + b));
  const whole = denseSide(alloc, isSplit ? dtype : targetDType, shape);
  const parts = lengths
    .slice(0, count - Number(hasConstant))
    .map((length) => denseSide(alloc, isSplit ? targetDType : dtype, isStack ? base : shapeWith(length)));

  const inner = product(shape.slice(axis + 1));
  const runs = lengths.map((length, k) => {
    const start = lengths.slice(0, k).reduce((a, b) => a + b, 0);
    const inWhole = ["whole", `row * ${shape[axis] * inner} + ${start * inner}`];
    const inPart = k < parts.length ? [`part${k}`, `row * ${length * inner}`] : [];
    const [to, from] = isSplit ? [inPart, inWhole] : [inWhole, inPart];
    return moveRun(to, from, length * inner, isScaled);
  });
  const arrays = Object.fromEntries([["whole", whole.array], ...parts.map(({ array }, k) => [`part${k}`, array])]);

  const pieces = [...parts.map(({ view }) => view), ...(hasConstant ? [CONSTANT] : [])];
  const how = `${isStack ? `a stack of ${count}` : `a concat of ${lengths.join(" + ")}`} on axis ${axis}`;
  const extras = `${hasConstant ? ", the last a constant" : ""}${isScaled ? ", scaled to float32" : ""}`;
  const sidesOf = ({ concat, stack }: typeof restride): [restride.Shaped, restride.Shaped] => {
    const mosaic = (isStack ? stack : concat)(pieces, { axis });
    return isSplit ? [whole.view, mosaic] : [mosaic, whole.view];
  };
  return {
    name: `[${shape.join(", ")}] of ${dtype} ${isSplit ? "into" : "from"} ${how}${extras}`,
    bytes: product(shape) * width,
    library(operations) {
      const [source, target] = sidesOf(operations);
      return isScaled ? operations.convert(source, target, { scale: SCALE }) : operations.copy(source, target);
    },
    explain: () => restride.prepareConvert(...sidesOf(restride), isScaled ? { scale: SCALE } : {}).explain().text,
    loop: compile(forLoop("row", product(shape.slice(0, axis)), runs.join("\n")), arrays),
    outputs: (isSplit ? parts : [whole]).map(({ array }) => array),
  };
};

/** The code for the index that `i` stands for, when it is less than `n` away from an axis of that length. */
const INDEX_IN_MODE = {
  edge: (i: string, n: number) => `${i} < 0 ? 0 : ${i} >= ${n} ? ${n - 1} : ${i}`,
  reflect: (i: string, n: number) => `${i} < 0 ? -${i} : ${i} >= ${n} ? ${2 * n - 2} - ${i} : ${i}`,
  symmetric: (i: string, n: number) => `${i} < 0 ? -1 - ${i} : ${i} >= ${n} ? ${2 * n - 1} - ${i} : ${i}`,
  wrap: (i: string, n: number) => `${i} < 0 ? ${i} + ${n} : ${i} >= ${n} ? ${i} - ${n} : ${i}`,
};

const border: Maker = (random, bytes, alloc) => {
  const dtype = random.pick(DTYPES);
  const mode = random.pick(["constant", "constant", "edge", "reflect", "symmetric", "wrap"] as const);
  const inner = randomShape(random, bytes / widthOf(dtype) / 2);
  const surely = random.below(inner.length);
  const widths = inner.map((length, axis): [number, number] => {
    const side = () => Math.min(random.pick([1, 1, 2, 3, 5, 16]), length - 1);
    return axis === surely || random.chance(0.5) ? [side(), side()] : [0, 0];
  });
  const shape = inner.map((length, axis) => widths[axis][0] + length + widths[axis][1]);
  const [source, target] = [inner, shape].map((each) => denseSide(alloc, dtype, each));
  const y = { ...target, access: "write" as const };

  function loop(): () => void {
    if (mode === "constant") {
      const offset = widths.reduce((sum, [before], axis) => sum + before * target.strides[axis], 0);
      return nestedLoop(inner, { x: source, y: { ...y, offset } }, "y = x;", { before: `ys.fill(${CONSTANT});` });
    }
    const indexOn = (axis: number, index: string) =>
      shape[axis] === inner[axis] ? index : INDEX_IN_MODE[mode](`(${index} - ${widths[axis][0]})`, inner[axis]);
    return nestedLoop(shape, { x: { ...source, indexOn }, y }, "y = x;");
  }

  const options = mode === "constant" ? { value: CONSTANT } : { mode };
  return {
    name: `pad [${inner.join(", ")}] of ${dtype} by ${JSON.stringify(widths)}, ${mode}`,
    bytes: target.array.byteLength,
    library: ({ copy, pad }) => copy(pad(source.view, widths, options), target.view),
    explain: () => restride.prepare(restride.pad(source.view, widths, options), target.view).explain().text,
    loop: loop(),
    outputs: [target.array],
  };
};

export const randomMosaic: Maker = (random, bytes, alloc) =>
  (random.chance(0.65) ? join : border)(random, bytes, alloc);
