// Run by `workerd test`. It reports what each entry does there, and how often a kernel was called in wasm.
import * as restride from "restride";
import { openNpy, writeNpy } from "restride/formats";
import { createPool } from "restride/parallel";
import { blobStore, load } from "restride/stored";
import { example } from "./example.js";

let kernelCalls = 0;
const { Instance } = WebAssembly;
WebAssembly.Instance = function (module, imports) {
  const counted = Object.entries(new Instance(module, imports).exports).map(([name, kernel]) => [
    name,
    (...numbers) => (kernelCalls++, kernel(...numbers)),
  ]);
  return { exports: Object.fromEntries(counted) };
};

export default {
  async test() {
    const result = JSON.parse(example(restride));
    const ranInWasm = kernelCalls > 0;
    // A long list and an attached memory are what the library refers to weakly.
    const indices = Array.from({ length: 300_000 }, (_, i) => i % 2);
    const gathered = restride.gather(Uint8Array.of(8, 9), indices).get(299_999);
    const memory = new WebAssembly.Memory({ initial: 256 });
    let end = 16;
    const arena = restride.Arena.attach(memory, { malloc: (bytes) => (end += bytes) - bytes, free() {} });
    memory.grow(1);
    const grown = arena.alloc("uint8", 2);
    restride.copy(restride.view(Uint8Array.of(1, 2)).flip(0), grown);

    const store = blobStore(new Blob([writeNpy(Uint8Array.of(5, 6, 7))]));
    const loaded = await load(await openNpy(store));
    const pool = await createPool({ threads: 2, capacity: 2 ** 20 });
    const target = pool.arena.alloc("uint8", 3);
    await pool.copy(loaded.flip(0), target);
    console.log(
      JSON.stringify({
        ...result,
        ranInWasm,
        gathered,
        grown: [...grown],
        threads: pool.threads,
        flipped: [...target],
      }),
    );
  },
};
