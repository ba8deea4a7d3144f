import { openNpy } from "restride/formats";
import { type Store, blobStore, load } from "restride/stored";

export async function slicesOf(store: Store) {
  const volume = await openNpy(store, { dtype: "float32" });
  const [corner, line] = [volume.slice(-1, "-2:", "-2:"), volume.slice("::256", -1, -1)];
  return { shape: volume.shape, corner: (await load(corner)).toArray(), line: (await load(line)).toArray() };
}

export default (_: unknown, file: File) => slicesOf(blobStore(file));
