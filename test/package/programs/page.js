import * as restride from "restride";
import { createPool } from "restride/parallel";
import { example } from "./example.js";

createPool({ threads: 2 }).then(async (pool) => {
  const [source, target] = [0, 1].map(() => restride.view(pool.arena.alloc("int32", 2 ** 22), { shape: [2048, 2048] }));
  source.set([0, 2047], 7);
  await pool.copy(source.transpose(), target);
  console.log(JSON.stringify({ ...JSON.parse(example(restride)), threads: pool.threads, corner: target.get(2047, 0) }));
});
