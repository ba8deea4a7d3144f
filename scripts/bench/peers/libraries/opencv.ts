// OpenCV.js. Its matrices are made once, and each call copies the data in and the result out.
import type { BoxCopy, Join, Reduction, Reflection, Resize } from "../../task.js";
import { type Numbers, bytesOf } from "../../workload.js";
import { type Call, type Peer, dtypeOf, isWhole, load } from "../peer.js";

interface Mat {
  data: Uint8Array;
  roi(rectangle: object): Mat;
  copyTo(target: Mat): void;
  convertTo(target: Mat, depth: number, scale: number): void;
  delete(): void;
}
interface MatVector {
  push_back(mat: Mat): void;
  delete(): void;
}
interface Cv {
  onRuntimeInitialized: () => void;
  Mat: new (rows: number, columns: number, type: number) => Mat;
  MatVector: new () => MatVector;
  transpose(source: Mat, target: Mat): void;
  split(source: Mat, planes: MatVector): void;
  merge(planes: MatVector, target: Mat): void;
  copyMakeBorder(
    source: Mat,
    target: Mat,
    top: number,
    bottom: number,
    left: number,
    right: number,
    mode: number,
  ): void;
  resize(source: Mat, target: Mat, size: object, scaleX: number, scaleY: number, filter: number): void;
  minMaxLoc(source: Mat): { minVal: number; maxVal: number };
  reduce(source: Mat, target: Mat, axis: number, op: number, depth: number): void;
}

const DEPTHS: Record<string, number> = { uint8: 0, uint16: 2, int16: 3, int32: 4, float32: 5, float64: 6 };
const MOST_CHANNELS = 4;
const BORDER_REFLECT_101 = 4;
const [INTER_LINEAR, INTER_AREA] = [1, 3];
const REDUCERS = { add: 0, max: 2, min: 3 };

export async function opencv(): Promise<Peer> {
  const cv = load("@techstark/opencv-js") as Cv;
  await new Promise<void>((resolve) => (cv.onRuntimeInitialized = resolve));
  /** Of the job at hand. */
  const owned: { delete(): void }[] = [];
  const own = <T extends { delete(): void }>(object: T) => (owned.push(object), object);
  const mat = (rows: number, columns: number, like: Numbers, channels = 1) =>
    own(new cv.Mat(rows, columns, DEPTHS[dtypeOf(like)] + 8 * (channels - 1)));
  const part = (whole: Mat, y: number, x: number, height: number, width: number) =>
    own(whole.roi({ x, y, width, height }));

  function rowsOf(whole: Mat, count: number, length: number): MatVector {
    const planes = own(new cv.MatVector());
    for (let row = 0; row < count; row++) planes.push_back(part(whole, row, 0, 1, length));
    return planes;
  }

  /** The matrix that takes the source, the one that gets the result, and the work between. */
  function plan({ from: { array, shape, start, size }, to, axes, scale }: BoxCopy): [Mat, Mat, () => void] | undefined {
    const [rows, columns] = shape.slice(-2);
    if (axes.every((axis, i) => axis === i) && shape.length <= 3) {
      const [planes, height, width] = [1, ...size].slice(-3);
      const [first, y, x] = [0, ...start].slice(-3);
      const [source, target] = [mat(array.length / columns, columns, array), mat(planes * height, width, array)];
      const pairs = Array.from({ length: planes }, (_, i) => [
        part(source, (first + i) * rows + y, x, height, width),
        part(target, i * height, 0, height, width),
      ]);
      return [source, target, () => pairs.forEach(([plane, into]) => plane.copyTo(into))];
    }
    if (shape.length === 3 && shape[2] <= MOST_CHANNELS && axes.join() === "1,0,2") {
      const [source, target] = [mat(shape[0], shape[1], array, shape[2]), mat(size[1], size[0], array, shape[2])];
      const block = part(source, start[0], start[1], size[0], size[1]);
      return [source, target, () => cv.transpose(block, target)];
    }
    if (shape.length !== 2) return undefined;
    if (columns <= MOST_CHANNELS && rows > MOST_CHANNELS) {
      const [source, split] = [mat(1, rows, array, columns), mat(columns, rows, array)];
      const [planes, kept] = [rowsOf(split, columns, rows), part(split, 0, 0, size[1], rows)];
      const target = scale ? mat(size[1], rows, to.array) : kept;
      return [source, target, () => (cv.split(source, planes), scale && kept.convertTo(target, DEPTHS.float32, scale))];
    }
    const source = mat(rows, columns, array);
    if (rows <= MOST_CHANNELS && columns > MOST_CHANNELS) {
      const [planes, target] = [rowsOf(source, rows, columns), mat(1, columns, array, rows)];
      return [source, target, () => cv.merge(planes, target)];
    }
    const target = mat(columns, rows, array);
    return [source, target, () => cv.transpose(source, target)];
  }

  /** Copies each array into its matrix, does the work, and copies `result` into `target`. */
  function call(inputs: [Mat, Numbers][], work: () => void, result: Mat, target: Numbers): Call {
    const [sources, output] = [inputs.map(([, array]) => bytesOf(array)), bytesOf(target)];
    return () => {
      inputs.forEach(([matrix], k) => matrix.data.set(sources[k]));
      work();
      return void output.set(result.data);
    };
  }

  function join({ list, rows, target }: Join): Call {
    const inputs = list.map((array): [Mat, Numbers] => [mat(1, rows, array, array.length / rows), array]);
    const [planes, result] = [own(new cv.MatVector()), mat(1, rows, target, target.length / rows)];
    for (const [plane] of inputs) planes.push_back(plane);
    return call(inputs, () => cv.merge(planes, result), result, target);
  }

  function reflect({ source, side, border, target }: Reflection): Call {
    const [square, result] = [side, side + 2 * border].map((length) => mat(length, length, source));
    const work = () => cv.copyMakeBorder(square, result, border, border, border, border, BORDER_REFLECT_101);
    return call([[square, source]], work, result, target);
  }

  function reduce({ ops, source, columns, target }: Reduction): Call {
    if (columns === 1 && ops.join() === "min,max") {
      const row = mat(1, source.length, source);
      return () => {
        row.data.set(bytesOf(source));
        const { minVal, maxVal } = cv.minMaxLoc(row);
        return [[minVal, maxVal]];
      };
    }
    const [matrix, result] = [mat(source.length / columns, columns, source), mat(ops.length, columns, target)];
    const rows = ops.map((_, k) => part(result, k, 0, 1, columns));
    const work = () => ops.forEach((op, k) => cv.reduce(matrix, rows[k], 0, REDUCERS[op], DEPTHS[dtypeOf(target)]));
    return call([[matrix, source]], work, result, target);
  }

  /** Its one filter that antialiases is the area's, which reads half as many pixels on each axis as a linear one. */
  function resize({ source, from, to: [height, width], channels, antialias, target }: Resize): Call {
    const [image, resized] = [mat(...from, source, channels), mat(height, width, source, channels)];
    const resample = () => cv.resize(image, resized, { width, height }, 0, 0, antialias ? INTER_AREA : INTER_LINEAR);
    if (target instanceof Uint8Array) return call([[image, source]], resample, resized, target);
    const [split, planes] = [mat(channels * height, width, source), own(new cv.MatVector())];
    for (let c = 0; c < channels; c++) planes.push_back(part(split, c * height, 0, height, width));
    const [kept, floats] = [part(split, 0, 0, 3 * height, width), mat(3 * height, width, target)];
    const work = () => (resample(), cv.split(resized, planes), kept.convertTo(floats, DEPTHS.float32, 1 / 255));
    return call([[image, source]], work, floats, target);
  }

  let lastBuffer: ArrayBufferLike | undefined;
  return {
    name: "OpenCV.js",
    prepare(job) {
      // Only boxes come in several parts, and those of one job share their buffer.
      const buffer = job.kind === "box" ? job.from.array.buffer : undefined;
      if (!buffer || buffer !== lastBuffer) for (const object of owned.splice(0)) object.delete();
      lastBuffer = buffer;
      if (job.kind === "join") return join(job);
      if (job.kind === "reflect") return reflect(job);
      if (job.kind === "reduce") return reduce(job);
      if (job.kind === "resize") return job.filter === "linear" ? resize(job) : undefined;
      if (job.kind !== "box" || !isWhole(job.to)) return undefined;
      const [source, target, work] = plan(job) ?? [];
      return source && target && work && call([[source, job.from.array]], work, target, job.to.array);
    },
  };
}
