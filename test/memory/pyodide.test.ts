import { loadPyodide } from "pyodide";
import { expect, test } from "vitest";
import { Arena, copy, prepare, viewOf } from "../../src/index.js";
import { expectRefusal } from "../helpers.js";

const pyodide = await loadPyodide();
const { memory } = pyodide._module;
const bufferOf = (code: string, type?: string) => pyodide.runPython(code).getBuffer(type);

test("a Python buffer is transposed into another in place, before and after the heap grows", () => {
  using arena = Arena.attach(memory, { malloc: pyodide._module._malloc, free: pyodide._module._free });
  pyodide.runPython(`
    from array import array
    def matrix(flat, rows): return memoryview(flat).cast("B").cast("f", (rows, len(flat) // rows))
    source = array("f", range(300 * 200))`);
  for (const grows of [true, false]) {
    pyodide.runPython('target = array("f", bytes(4 * 300 * 200))');
    const [source, target] = [viewOf(bufferOf("matrix(source, 300)")), viewOf(bufferOf("matrix(target, 200)"))];
    const transfer = prepare(source.transpose(), target);
    transfer.run();
    expect(transfer.explain().path).toBe("resident");
    expect(pyodide.runPython("all(target[j * 300 + i] == i * 200 + j for i in range(300) for j in range(200))")).toBe(
      true,
    );
    if (!grows) break;
    pyodide.runPython(`ballast = bytearray(${memory.buffer.byteLength})`);
    expectRefusal(() => transfer.run(), "DETACHED");
  }
  expect(arena.used).toBe(0);
});

test("viewOf takes the dtype, the byte order and the strides from a Python buffer", () => {
  const read = (code: string, type?: string) => {
    const made = viewOf(bufferOf(`import ctypes, array\n${code}`, type));
    return [made.dtype, made.byteOrder, ...made.toTypedArray()];
  };
  for (const type of [undefined, "u8", "dataview"])
    expect(read("memoryview(array.array('h', range(6)))[::-2]", type)).toEqual(["int16", "little", 5, 3, 1]);
  expect(read("(ctypes.c_float.__ctype_be__ * 2)(1, 2)", "u8")).toEqual(["float32", "big", 1, 2]);
  expect(read("(ctypes.c_bool * 2)(True, False)")).toEqual(["bool", "little", 1, 0]);
  expectRefusal(() => copy(new Uint8Array(2), viewOf(bufferOf("b'ab'"))), "INVALID_ARGUMENT", "read-only");
});
