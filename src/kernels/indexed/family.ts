// The indexed family: copies in which one axis has a lookup, as for a gather or a list of displacements.
import { type Axis, SHORT_LOOP, SOURCE, cellCount, hasLookup, isListed, takeLoop } from "../../nest/axis.js";
import { entriesOf, isLabels } from "../../nest/frame.js";
import type { Family, Nest } from "../../nest/nest.js";
import { type Engine, type Kernel, type Step, repeatAll } from "../../nest/steps.js";
import { tiled } from "../../nest/tiles.js";
import { type EngineChoice, hostEngine } from "../copy/costs.js";
import { CALL_BYTES, type CopyOp, copyNest, planCopy } from "../copy/family.js";
import { type Copy, type Field, cellsOf, field, withLongestField } from "../copy/fields.js";
import type { Sweep } from "../copy/js/rows.js";
import { planSweeps, sweepFields, sweepTile } from "../copy/sweep.js";
import { planSwizzle } from "../copy/swizzle.js";
import { loadAsIs } from "../lists/load.js";
import { JS_INDEXED, RUNS_INDEXED } from "./js.js";
import { INDEXED_WASM } from "./wasm.generated.js";

export const INDEXED: Family<CopyOp> = {
  name: "indexed",
  simd: ({ axes, op }) => planIndexed({ axes, fields: op.fields }, "simd"),
  js: ({ axes, op }, placement) => planIndexed({ axes, fields: op.fields }, hostEngine(placement)),
  stageListed: (rows, bytes) => planIndexed({ axes: rows, fields: [field(0, 0, bytes)] }, "host"),
};

/** As `copyNest`, for axes that may have a lookup. */
export function indexedNest(axes: readonly Axis[], fields: readonly Field[]): Nest<CopyOp> {
  const nest = copyNest(axes, fields);
  return hasLookup(axes) ? { axes: nest.axes, op: { ...nest.op, family: INDEXED } } : nest;
}

const SIMD_INDEXED: Kernel<Sweep> = {
  engine: "simd",
  wasm: INDEXED_WASM,
  run(sweep, source, from, target, to, frame) {
    const { bytes, swap, inner, outer } = sweep;
    const { workspace } = frame;
    const { indexedSweep, paint } = workspace.kernels(INDEXED_WASM);
    const entries = entriesOf(inner, frame);
    if (isLabels(entries) && readsPalette(sweep))
      paint(
        source.origin + from,
        target.origin + to,
        bytes,
        loadAsIs(workspace, entries),
        entries.BYTES_PER_ELEMENT,
        inner.count,
        outer.count,
        outer.source,
        outer.target,
      );
    else
      indexedSweep(
        source.origin + from,
        target.origin + to,
        bytes,
        swap,
        inner.count,
        inner.source,
        inner.target,
        outer.count,
        outer.source,
        outer.target,
        workspace.loadList(entries),
        isListed(inner, SOURCE) ? 1 : 0,
      );
  },
};

/** Whether it gathers single words from one run into another. */
function readsPalette({ bytes, swap, inner }: Sweep): boolean {
  return isListed(inner, SOURCE) && swap === 1 && 8 % bytes === 0 && inner.source === bytes && inner.target === bytes;
}

const INDEXED_SWEEPS: Readonly<Record<Engine, Kernel<Sweep>>> = {
  simd: SIMD_INDEXED,
  js: JS_INDEXED,
  runs: RUNS_INDEXED,
};

function planIndexed(given: Copy, choice: EngineChoice): Step {
  const { axes, fields } = withLongestField(given, given.fields[0].swap > 1 ? CALL_BYTES : Infinity);
  if (!hasLookup(axes)) return planCopy(axes, fields, choice);
  // A single list of single items reuses no cache line, so it is cut only where its entries would not fit one call.
  const least = axes.length === 1 && fields.length === 1 ? Infinity : CALL_BYTES;
  return tiled(axes, cellsOf(fields), { runs: [512, 512], least, most: 1.5 * least }, (tileAxes) => {
    if (!hasLookup(tileAxes)) return planCopy(tileAxes, fields, choice);
    const tile = withLongestField({ axes: tileAxes, fields }, Infinity);
    return (choice === "simd" ? planSwizzle(tile) : undefined) ?? planSweeps(tile, choice, sweepIndexed);
  });
}

function sweepIndexed({ axes, fields }: Copy, choice: EngineChoice): Step {
  const listed = axes.findIndex((each) => each.lookup);
  const inside = axes.slice(listed + 1);
  if (listed < 0 || cellCount(inside) >= 4 * SHORT_LOOP)
    return repeatAll(axes.slice(0, listed + 1), sweepTile({ axes: inside, fields }, choice));
  const rest = axes.toSpliced(listed, 1);
  const outer = takeLoop(rest);
  return repeatAll(rest, sweepFields(INDEXED_SWEEPS, fields, axes[listed], outer, choice));
}
