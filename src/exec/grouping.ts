// Finds the tasks that take turns in the same records of one array, and makes each such set one task.
import type { Backing } from "../memory/backing.js";
import { type Axis, SHORT_LOOP, SOURCE, TARGET, axisOf, cellCount, offsetsAt } from "../nest/axis.js";
import { type Nest, nestBytes } from "../nest/nest.js";
import { KEYS, cachedNest } from "../plan/cache.js";
import { MOST_TILED_MEMBERS } from "../plan/group.js";
import { recordsNest } from "../plan/records/family.js";
import type { Task } from "./executor.js";

/** A task with more bytes in each record has long runs by itself. */
const MOST_RECORD_BYTES = 1024;
/** A record's elements may come from up to so many planes, each of which is then an operand. */
const MOST_PLANES = 16;

/** A nest as a loop over the records of one side. */
interface Records {
  /** Stands for all the rest in a key. */
  readonly id: number;
  /** The axes from record to record, the outermost first, which go upwards on that side. */
  readonly axes: readonly Axis[];
  /** Equal where two have the same counts and strides on that side. */
  readonly grid: string;
  /** The least distance between two records. */
  readonly pitch: number;
  /** In the first record it touches [low, high). */
  readonly low: number;
  readonly high: number;
  /** What it does in the first record: `nest` at each of the offsets. */
  readonly nest: Nest;
  readonly planes: readonly (readonly number[])[];
}

/** `start` is the address of the first byte that it touches. */
interface Candidate {
  readonly task: Task;
  readonly records: Records;
  readonly start: number;
}

/** The tasks are copies and conversions that may run in any order, and none reads what any writes. So are the results. */
export function groupedTasks(tasks: readonly Task[]): readonly Task[] {
  const groups: Task[] = [];
  return ungrouped(ungrouped(tasks, TARGET, groups), SOURCE, groups).concat(groups);
}

/** Adds the groups that share records on one side to `groups`, and returns the other tasks. */
function ungrouped(tasks: readonly Task[], side: number, groups: Task[]): readonly Task[] {
  if (tasks.length < 2) return tasks;
  const left: Task[] = [];
  const byArray = new Map<Backing, Candidate[]>();
  for (const task of tasks) {
    const records = recordsOf(task.nest, side);
    if (!records) left.push(task);
    else {
      const candidates = byArray.get(task.backings[side]) ?? [];
      if (candidates.push({ task, records, start: task.addresses[side] + records.low }) === 1)
        byArray.set(task.backings[side], candidates);
    }
  }
  for (const candidates of byArray.values()) {
    candidates.sort(byGridAndStart);
    for (let first = 0, end; first < candidates.length; first = end) {
      end = endOfGroup(candidates, first);
      if (end > first + 1) groups.push(groupTask(candidates.slice(first, end), side));
      else left.push(candidates[first].task);
    }
  }
  return left;
}

function byGridAndStart(a: Candidate, b: Candidate): number {
  return a.records.grid === b.records.grid ? a.start - b.start : a.records.grid < b.records.grid ? -1 : 1;
}

function endOfGroup(candidates: readonly Candidate[], first: number): number {
  const { grid, pitch } = candidates[first].records;
  let end = first;
  for (let members = 0; end < candidates.length; end++) {
    const { records, start } = candidates[end];
    const fits = records.grid === grid && start + records.high - records.low <= candidates[first].start + pitch;
    if (!fits || (members += records.planes.length) > MOST_TILED_MEMBERS) break;
  }
  return end;
}

/** One operand of a group: what its members touch of the same records of one array, and so stage together. */
interface Operand {
  readonly backing: Backing;
  readonly address: number;
  /** It first came up as operand `own` of these. */
  readonly records: Records;
  readonly own: number;
}

function groupTask(candidates: readonly Candidate[], side: number): Task {
  const operands: Operand[] = [];
  // Each member is its id, and then a number and an offset for each of its operands.
  const key: number[] = [KEYS.records];
  for (const { task, records } of candidates)
    for (const offsets of records.planes) {
      key.push(records.id);
      for (let own = 0; own < offsets.length; own++) {
        const wanted = { backing: task.backings[own], address: task.addresses[own] + offsets[own], records, own };
        let index = own === side && operands.length > side ? side : indexOfOperand(operands, wanted);
        if (index < 0) index = operands.push(wanted) - 1;
        key.push(index, wanted.address - operands[index].address);
      }
    }

  const nest = cachedNest(key, () => {
    let next = 1;
    const members = candidates.flatMap(({ records }) =>
      records.planes.map((own) => {
        const pairs = key.slice(next + 1, (next += 1 + 2 * own.length));
        return {
          nest: records.nest,
          operands: own.map((_, i) => pairs[2 * i]),
          offsets: own.map((_, i) => pairs[2 * i + 1]),
        };
      }),
    );
    const axes = candidates[0].records.axes.map(({ count }, i) =>
      axisOf(
        count,
        operands.map(({ records, own }) => records.axes[i].strides[own]),
      ),
    );
    return recordsNest(axes, members);
  });
  return { nest, backings: operands.map(({ backing }) => backing), addresses: operands.map(({ address }) => address) };
}

/** The operand that moves as `wanted` does, less than a record away from it; or -1. */
function indexOfOperand(operands: readonly Operand[], { backing, address, records, own }: Operand): number {
  const { axes, nest } = records;
  for (let index = 0; index < operands.length; index++) {
    const known = operands[index];
    if (
      known.backing === backing &&
      known.records.nest.op.cells[known.own].access === nest.op.cells[own].access &&
      axes.every(({ strides }, i) => strides[own] === known.records.axes[i].strides[known.own]) &&
      Math.abs(address - known.address) < Math.min(pitchOf(axes, own), MOST_RECORD_BYTES)
    )
      return index;
  }
  return -1;
}

/** The shortest step in an operand. */
function pitchOf(axes: readonly Axis[], operand: number): number {
  let pitch = Infinity;
  for (const { strides } of axes) pitch = Math.min(pitch, Math.abs(strides[operand]) || Infinity);
  return pitch;
}

const known = new WeakMap<Nest, (Records | undefined)[]>();
let lastId = 0;

function recordsOf(nest: Nest, side: number): Records | undefined {
  let bySide = known.get(nest);
  if (!bySide) known.set(nest, (bySide = [findRecords(nest, SOURCE), findRecords(nest, TARGET)]));
  return bySide[side];
}

/** The records start at the first gap on that side. Undefined if there is none, or they are too few or too long. */
function findRecords({ axes: given, op }: Nest, side: number): Records | undefined {
  let start = op.cells.map(() => 0);
  const outer = given
    .filter(({ count }) => count > 1)
    .map((along) => {
      if (along.strides[side] >= 0) return along;
      start = sum(start, offsetsAt(along, along.count - 1));
      return axisOf(
        along.count,
        along.strides.map((stride) => 0 - stride),
      );
    });
  outer.sort((a, b) => b.strides[side] - a.strides[side]);

  const inner: Axis[] = [];
  const { low } = op.cells[side];
  let { high } = op.cells[side];
  for (let last; (last = outer.at(-1)) && last.strides[side] <= high - low; outer.pop()) {
    inner.unshift(last);
    high += (last.count - 1) * last.strides[side];
  }
  if (cellCount(outer) < SHORT_LOOP || nestBytes({ axes: inner, op }) > MOST_RECORD_BYTES) return undefined;

  const isFar = ({ strides }: Axis): boolean =>
    strides.some((stride, i) => op.cells[i].access !== "fetch" && Math.abs(stride) > pitchOf(outer, i));
  if (cellCount(inner.filter(isFar)) > MOST_PLANES) return undefined;
  let planes = [start];
  for (const along of inner.filter(isFar))
    planes = planes.flatMap((offsets) =>
      Array.from({ length: along.count }, (_, i) => sum(offsets, offsetsAt(along, i))),
    );
  return {
    id: ++lastId,
    axes: outer,
    grid: outer.map(({ count, strides }) => `${count}x${strides[side]}`).join(),
    pitch: pitchOf(outer, side),
    low: start[side] + low,
    high: start[side] + high,
    nest: { axes: inner.filter((each) => !isFar(each)), op },
    planes,
  };
}

function sum(a: readonly number[], b: readonly number[]): number[] {
  return a.map((each, i) => each + b[i]);
}
