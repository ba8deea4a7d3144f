// onnxruntime-web, on one thread, with a model of the fewest operators for each job.
import { Buffer } from "node:buffer";
import type { Numbers } from "../../bench/workload.js";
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
const [INT, INTS] = [2, 7];
/** Its Slice still takes attributes. */
const OPSET = 9;

type Operator = [type: string, attributes: Record<string, number | number[]>, ...moreInputs: string[]];

/** The operators in a chain from "x0", with one constant, "scale". */
function model(operators: Operator[], inputs: Record<string, Numbers>, output: Numbers, scale = 1): Buffer {
  const valueInfo = (name: string, array: Numbers): Message => [
    [1, name],
    [2, [[1, [[1, ELEMENT_TYPES[dtypeOf(array)]]]]]],
  ];
  const attribute = ([name, value]: [string, number | number[]]): Message =>
    typeof value === "number"
      ? [
          [1, name],
          [20, INT],
          [3, value],
        ]
      : [[1, name], [20, INTS], ...value.map((each): Message[0] => [8, each])];
  const node = ([type, attributes, ...more]: Operator, i: number): Message => [
    ...[`x${i}`, ...more].map((name): Message[0] => [1, name]),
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

  async function session(
    operators: Operator[],
    inputs: [string, Numbers, number[]][],
    output: Numbers,
    scale?: number,
  ): Promise<Call> {
    const made = await ort.InferenceSession.create(model(operators, Object.fromEntries(inputs), output, scale));
    const tensors = Object.fromEntries(
      inputs.map(([name, data, dims]) => [name, new ort.Tensor(dtypeOf(data), data, dims)]),
    );
    return async () => [(await made.run(tensors))[`x${operators.length}`].data];
  }

  return {
    name: "onnxruntime-web",
    prepare(part) {
      if (part.kind === "gather") {
        const { table, width, indices, packed } = part;
        return session(
          [["Gather", {}, "indices"]],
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
      if (scale) operators.push(["Cast", { to: ELEMENT_TYPES.float32 }], ["Mul", {}, "scale"]);
      return session(operators, [["x0", from.array, from.shape]], part.to.array, scale);
    },
  };
}
