// onnxruntime-web, on one thread, with a model of the fewest operators for each job.
import { Buffer } from "node:buffer";
import type { Numbers } from "../../workload.js";
import { type Call, type Peer, dtypeOf, isWhole, load } from "../peer.js";

interface Ort {
  env: { wasm: { numThreads: number } };
  Tensor: new (type: string, data: Numbers, dims: number[]) => object;
  InferenceSession: {
    create(model: Uint8Array): Promise<{ run(inputs: object): Promise<Record<string, { data: Numbers }>> }>;
  };
}

/** A protocol buffer's fields, by their numbers in onnx.proto. A list is a message in its turn. */
type Message = [field: number, value: number | string | Uint8Array | Message][];

const varint = (value: number): number[] => (value < 128 ? [value] : [(value & 127) | 128, ...varint(value >>> 7)]);

function encode(message: Message): Buffer {
  return Buffer.concat(
    message.flatMap(([field, value]) => {
      if (typeof value === "number") return Buffer.from([...varint(8 * field), ...varint(value)]);
      const bytes = Array.isArray(value) ? encode(value) : Buffer.from(value);
      return [Buffer.from([...varint(8 * field + 2), ...varint(bytes.length)]), bytes];
    }),
  );
}

const ELEMENT_TYPES: Record<string, number> = { float32: 1, uint8: 2, uint16: 4, int16: 5, int32: 6, float64: 11 };
const [INT, STRING, INTS] = [2, 3, 7];
/** Its Slice, Pad and reductions still take attributes. */
const OPSET = 9;
const REDUCERS = { add: "ReduceSum", min: "ReduceMin", max: "ReduceMax" };

type Attribute = number | string | number[];
/** The first one's output is "x1", and so on. Without `inputs`, each takes the output of the one before, or "x0". */
type Operator = [type: string, attributes: Record<string, Attribute>, ...inputs: string[]];

type Input = [name: string, data: Numbers, dims: number[]];

/** The last operator gives the output. There is one constant, "scale". */
function model(operators: Operator[], inputs: Record<string, Numbers>, output: Numbers, scale = 1): Buffer {
  const valueInfo = (name: string, array: Numbers): Message => [
    [1, name],
    [2, [[1, [[1, ELEMENT_TYPES[dtypeOf(array)]]]]]],
  ];
  const attribute = ([name, value]: [string, Attribute]): Message => {
    const [type, field] = typeof value === "number" ? [INT, 3] : typeof value === "string" ? [STRING, 4] : [INTS, 8];
    return [[1, name], [20, type], ...[value].flat().map((each): Message[0] => [field, each])];
  };
  const node = ([type, attributes, ...names]: Operator, i: number): Message => [
    ...(names.length ? names : [`x${i}`]).map((name): Message[0] => [1, name]),
    [2, `x${i + 1}`],
    [4, type],
    ...Object.entries(attributes).map((each): Message[0] => [5, attribute(each)]),
  ];
  const constant: Message = [
    [2, ELEMENT_TYPES.float32],
    [8, "scale"],
    [9, new Uint8Array(Float32Array.of(scale).buffer)],
  ];
  const graph: Message = [
    ...operators.map((each, i): Message[0] => [1, node(each, i)]),
    [2, "job"],
    ...(scale === 1 ? [] : [[5, constant] as Message[0]]),
    ...Object.entries(inputs).map((each): Message[0] => [11, valueInfo(...each)]),
    [12, valueInfo(`x${operators.length}`, output)],
  ];
  return encode([
    [1, 7],
    [7, graph],
    [8, [[2, OPSET]]],
  ]);
}

export function onnx(): Peer {
  const ort = load("onnxruntime-web") as Ort;
  ort.env.wasm.numThreads = 1;

  async function session(operators: Operator[], inputs: Input[], output: Numbers, scale?: number): Promise<Call> {
    const made = await ort.InferenceSession.create(model(operators, Object.fromEntries(inputs), output, scale));
    const tensors = Object.fromEntries(
      inputs.map(([name, data, dims]) => [name, new ort.Tensor(dtypeOf(data), data, dims)]),
    );
    return async () => [(await made.run(tensors))[`x${operators.length}`].data];
  }

  return {
    name: "onnxruntime-web",
    prepare(part) {
      if (part.kind === "join") {
        const inputs = part.list.map((array, k): Input => [`part${k}`, array, [part.rows, array.length / part.rows]]);
        return session([["Concat", { axis: 1 }, ...inputs.map(([name]) => name)]], inputs, part.target);
      }
      if (part.kind === "reflect") {
        const { source, side, border, target } = part;
        const pads = [border, border, border, border];
        return session([["Pad", { mode: "reflect", pads }]], [["x0", source, [side, side]]], target);
      }
      if (part.kind === "reduce") {
        const { ops, source, columns } = part;
        // It reduces no narrower integers than these.
        const like = source instanceof Float32Array ? source : new Int32Array();
        const operators: Operator[] = [
          ["Cast", { to: ELEMENT_TYPES[dtypeOf(like)] }],
          ...ops.map((op): Operator => [REDUCERS[op], { axes: [0] }, "x1"]),
          ["Concat", { axis: 0 }, ...ops.map((_, k) => `x${k + 2}`)],
        ];
        return session(operators, [["x0", source, [source.length / columns, columns]]], like);
      }
      if (part.kind === "gather") {
        const { table, width, indices, packed } = part;
        return session(
          [["Gather", {}, "x0", "indices"]],
          [
            ["x0", table, [table.length / width, width]],
            ["indices", indices, [indices.length]],
          ],
          packed,
        );
      }
      if (part.kind !== "box" || !isWhole(part.to)) return undefined;
      const { from, axes, scale } = part;
      const operators: Operator[] = [];
      if (!isWhole(from))
        operators.push([
          "Slice",
          { starts: from.start, ends: from.start.map((start, axis) => start + from.size[axis]) },
        ]);
      if (axes.some((axis, i) => axis !== i)) operators.push(["Transpose", { perm: axes }]);
      if (scale)
        operators.push(["Cast", { to: ELEMENT_TYPES.float32 }], ["Mul", {}, `x${operators.length + 1}`, "scale"]);
      return session(operators, [["x0", from.array, from.shape]], part.to.array, scale);
    },
  };
}
