// Finds tasks whose bytes interleave in one array, such as the red, green and blue of its pixels, and makes each such
// set one task, so that the array is passed over once. A "record" is the unit that repeats: here, a pixel. Measure the
// limits with `npm run bench -- mosaics`.
import type { Task } from "../exec/executor.js";
import { MOST_TILED_MEMBERS } from "../kernels/group/family.js";
import { RECORDS, recordsNest } from "../kernels/records/family.js";
import type { RecordMember } from "../kernels/records/tile.js";
import type { Backing } from "../memory/backing.js";
import { type Axis, SHORT_LOOP, SOURCE, TARGET, axisOf, cellCount, offsetsAt } from "../nest/axis.js";
import { type Nest, nestBytes } from "../nest/nest.js";
import { cached } from "../plan/cache.js";
import { keyOf } from "../plan/key.js";

/**
 * A task with more bytes than this in each record is not grouped. Higher plans groups for tasks whose runs are long
 * enough alone; lower passes over the array once for each task.
 */
const MOST_RECORD_BYTES = 1024;
/**
 * The most planes that a task's elements in one record may come from. Each becomes an operand, so higher makes plans
 * large and tiles small; lower leaves more tasks ungrouped.
 */
const MOST_PLANES = 16;
/**
 * Each member of a group is planned for each shape of tile, which takes about as long as grouping saves on this many bytes.
 * So a group waits, and its tasks run one by one, until over all calls they have moved so many for each member. Higher
 * forgoes speed for longer; lower plans groups that never repay it, as for the many parts of a border with several axes.
 */
const MEMBER_BYTES = 256 * 1024;

/** A nest as a loop over the records of one side. */
interface RecordLoop {
  /** Gives a key that holds it a hash of its own. */
  readonly id: number;
  /** The axes from record to record, the outermost first, which go upwards on that side. */
  readonly axes: readonly Axis[];
  /** The counts and strides of `axes` on that side, as text. Only tasks with equal grids can form a group. */
  readonly grid: string;
  /** The least distance between two records, in bytes. */
  readonly pitch: number;
  /** In the first record it touches [low, high). */
  readonly low: number;
  readonly high: number;
  /**
   * What the task does in the first record: it runs `nest` once for each entry of `planes`, which has a byte offset for
   * each operand.
   */
  readonly nest: Nest;
  readonly planes: readonly (readonly number[])[];
}

/** A task that may join a group. `start` is the address of the first byte that it touches on the shared side. */
interface Candidate {
  readonly task: Task;
  readonly records: RecordLoop;
  readonly start: number;
}

/**
 * Takes and returns copies and conversions that may run in any order: none reads what any writes. With `runsOnce` it makes
 * only the groups that repay their planning.
 */
export function groupedTasks(tasks: readonly Task[], runsOnce: boolean): readonly Task[] {
  const groups: Task[] = [];
  return ungrouped(ungrouped(tasks, TARGET, groups, runsOnce), SOURCE, groups, runsOnce).concat(groups);
}

/** Adds the groups that share records on one side to `groups`, and returns the other tasks. */
function ungrouped(tasks: readonly Task[], side: number, groups: Task[], runsOnce: boolean): readonly Task[] {
  if (tasks.length < 2) return tasks;
  const left: Task[] = [];
  const byArray = new Map<Backing, Candidate[]>();
  for (const task of tasks) {
    const candidate = candidateOf(task, side);
    if (!candidate) left.push(task);
    else {
      const candidates = byArray.get(task.backings[side]) ?? [];
      if (candidates.push(candidate) === 1) byArray.set(task.backings[side], candidates);
    }
  }
  for (const candidates of byArray.values()) {
    candidates.sort(byRecords);
    for (let first = 0, end; first < candidates.length; first = end) {
      end = endOfGroup(candidates, first);
      const isAlone = end === first + 1;
      const task = isAlone ? candidates[first].task : groupTask(candidates.slice(first, end), side, runsOnce);
      if (!task) {
        for (let i = first; i < end; i++) left.push(candidates[i].task);
        continue;
      }
      // A group can be a member of one with longer records, as the rows of an image are between its top and its bottom.
      const member = isAlone || end === candidates.length ? undefined : candidateOf(task, side);
      if (member && member.records.pitch > candidates[first].records.pitch) insert(candidates, end, member);
      else (task.nest.op.family === RECORDS ? groups : left).push(task);
    }
  }
  return left;
}

function candidateOf(task: Task, side: number): Candidate | undefined {
  const records = recordsOf(task.nest, side);
  return records && { task, records, start: task.addresses[side] + records.low };
}

/** The shortest records come first. Those of one grid come in order of address. */
function byRecords(a: Candidate, b: Candidate): number {
  if (a.records.grid === b.records.grid) return a.start - b.start;
  return a.records.pitch - b.records.pitch || (a.records.grid < b.records.grid ? -1 : 1);
}

/** Inserts `added` among the candidates from `first` on, which are sorted and stay so. */
function insert(candidates: Candidate[], first: number, added: Candidate): void {
  while (first < candidates.length && byRecords(candidates[first], added) < 0) first++;
  candidates.splice(first, 0, added);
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

/** The operands of a group. Each is what its members touch of the same records of one array, which is staged together. */
class Operands {
  readonly backings: Backing[] = [];
  readonly addresses: number[] = [];
  /** Operand i first came up as operand `owns[i]` of `records[i]`. */
  readonly #records: RecordLoop[] = [];
  readonly #owns: number[] = [];

  /**
   * The index of the group's operand for operand `own` of a member. An existing one serves if it has the same backing,
   * access and strides, and lies less than a record away. Otherwise one is added.
   */
  indexOf(backing: Backing, address: number, records: RecordLoop, own: number): number {
    const { backings, addresses } = this;
    for (let i = backings.indexOf(backing); i >= 0; i = backings.indexOf(backing, i + 1)) {
      const known = this.#records[i];
      const knownOwn = this.#owns[i];
      if (
        known.nest.op.cells[knownOwn].access === records.nest.op.cells[own].access &&
        records.axes.every(({ strides }, axis) => strides[own] === known.axes[axis].strides[knownOwn]) &&
        Math.abs(address - addresses[i]) < Math.min(pitchOf(records.axes, own), MOST_RECORD_BYTES)
      )
        return i;
    }
    this.#records.push(records);
    this.#owns.push(own);
    addresses.push(address);
    return backings.push(backing) - 1;
  }
}

/** Undefined while the group waits. */
function groupTask(candidates: readonly Candidate[], side: number, runsOnce: boolean): Task | undefined {
  const operands = new Operands();
  const { backings, addresses } = operands;
  const key = keyOf(newGroup);
  let memberCount = 0;
  let bytes = 0;
  for (let i = 0; i < candidates.length; i++) {
    const { task, records } = candidates[i];
    memberCount += records.planes.length;
    bytes += nestBytes(task.nest);
    for (let plane = 0; plane < records.planes.length; plane++) {
      const offsets = records.planes[plane];
      key.addIdentity(records);
      key.addNumber(records.id);
      for (let own = 0; own < offsets.length; own++) {
        const address = task.addresses[own] + offsets[own];
        const index =
          own === side && backings.length > side ? side : operands.indexOf(task.backings[own], address, records, own);
        key.addNumber(index);
        key.addNumber(address - addresses[index]);
      }
    }
  }
  const group = cached(key, newGroup);
  group.bytesMoved += bytes;
  if (runsOnce && !group.nest && group.bytesMoved < memberCount * MEMBER_BYTES) return undefined;
  return { nest: (group.nest ??= groupNestOf(group.key)), backings, addresses };
}

function newGroup(key: readonly unknown[]): { key: readonly unknown[]; bytesMoved: number; nest: Nest | undefined } {
  return { key, bytesMoved: 0, nest: undefined };
}

/**
 * Makes a group's nest from its key alone. Each member is there as its RecordLoop and that one's id, and then for each of
 * its operands the group's operand that it lies in and its offset there.
 */
function groupNestOf(key: readonly unknown[]): Nest {
  const members: RecordMember[] = [];
  /** For each of the group's operands, its strides from record to record: those of the first member that has it. */
  const strides: number[][] = [];
  const first = key.findIndex((item) => typeof item === "object" && item !== null);
  for (let next = first; next < key.length;) {
    const { nest, axes } = key[next] as RecordLoop;
    const numbers = key.slice(next + 2, (next += 2 + 2 * nest.op.cells.length)) as number[];
    const operands = numbers.filter((_, i) => i % 2 === 0);
    operands.forEach((operand, own) => (strides[operand] ??= axes.map((along) => along.strides[own])));
    members.push({ nest, operands, offsets: numbers.filter((_, i) => i % 2 === 1) });
  }
  const axes = (key[first] as RecordLoop).axes.map(({ count }, axis) =>
    axisOf(
      count,
      strides.map((each) => each[axis]),
    ),
  );
  return recordsNest(axes, members);
}

/** The shortest stride other than 0 in an operand, in bytes. */
function pitchOf(axes: readonly Axis[], operand: number): number {
  let pitch = Infinity;
  for (const { strides } of axes) pitch = Math.min(pitch, Math.abs(strides[operand]) || Infinity);
  return pitch;
}

const known = new WeakMap<Nest, (RecordLoop | undefined)[]>();
let lastId = 0;

function recordsOf(nest: Nest, side: number): RecordLoop | undefined {
  let bySide = known.get(nest);
  if (!bySide) known.set(nest, (bySide = [findRecords(nest, SOURCE), findRecords(nest, TARGET)]));
  return bySide[side];
}

/**
 * Splits a nest into records on one side. The inner axes that leave no gap there make one record, and the others step
 * from record to record. Undefined if the records are too few or too long.
 */
function findRecords({ axes: given, op }: Nest, side: number): RecordLoop | undefined {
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
