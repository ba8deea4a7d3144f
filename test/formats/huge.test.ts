// A .npy file of over 4 GiB. It is sparse, so it takes a few blocks of the disk.
import { open } from "node:fs/promises";
import { join } from "node:path";
import { npyHeader, openNpy } from "restride/formats";
import { fileStore } from "restride/node";
import { save } from "restride/stored";
import { expect, test } from "vitest";
import { runInBrowser } from "../runtimes/browser.js";
import { skipWithout, withFolder } from "../runtimes/programs.js";
import { slicesOf } from "./pages/slices.js";

const SHAPE = [1025, 1024, 1024];
const WANTED = {
  shape: SHAPE,
  corner: [
    [0, 0],
    [9, 5],
  ],
  line: [1, 2, 3, 4, 5],
};

function withVolume(use) {
  return withFolder(async (folder) => {
    const path = join(folder, "volume.npy");
    const file = await open(path, "w+");
    try {
      const header = npyHeader({ dtype: "float32", shape: SHAPE });
      const length = header.length + 1025 * 2 ** 22;
      await file.write(header);
      await file.truncate(length);
      // One mark is placed by hand, so that `save` and `load` cannot agree on a wrong place.
      await file.write(Float32Array.of(9), 0, 4, length - 8);
      const store = await fileStore(file);
      await save(Float32Array.from(WANTED.line), (await openNpy(store)).slice("::256", -1, -1));
      await use(store, path);
    } finally {
      await file.close();
    }
  });
}

test("slices load in Node", () => withVolume(async (store) => expect(await slicesOf(store)).toEqual(WANTED)));

test("slices load from a file that is picked in Chromium", async (context) => {
  skipWithout("chromium", context);
  const page = new URL("pages/slices.ts", import.meta.url);
  await withVolume(async (_, pick) => expect(await runInBrowser(page, { pick })).toEqual(WANTED));
});
