import { view } from "restride";
import { createPool } from "restride/parallel";

/** Works on a large matrix with a pool, which it leaves open and idle. */
export default async function pool() {
  const pool = await createPool({ threads: 2 });
  const [source, target] = [pool.arena.alloc("int32", 2 ** 22), pool.arena.alloc("int32", 2 ** 22)];
  for (let i = 0; i < source.length; i++) source[i] = i;
  const matrix = view(source, { shape: [1024, 4096] });
  for (let round = 0; round < 10; round++) await pool.copy(matrix.transpose(), target.fill(0));
  const { total } = await pool.countNonzeros(matrix);
  const isRight = target.every((value, i) => value === (i % 1024) * 4096 + (i >> 10));
  return { threads: pool.threads, isRight, total };
}
