// Runs a Worker in Cloudflare's workerd.
import { writeFile } from "node:fs/promises";
import { basename, join } from "node:path";
import { build } from "esbuild";
import { execute } from "./process.js";
import { pathOf, withFolder } from "./programs.js";

/**
 * Calls the `test` handler of the module `contents`, and resolves to what it logs. It is bundled as Wrangler does it:
 * under the `workerd` condition, with each .wasm file as a module of its own. "restride" is the one in `project`.
 */
export function runInWorkerd(project: string, contents: string): Promise<string> {
  return withFolder(async (folder) => {
    const { metafile } = await build({
      stdin: { contents, resolveDir: project },
      outfile: join(folder, "main.js"),
      // With this, a file of the checkout also finds the package in the working folder.
      alias: { restride: "restride" },
      absWorkingDir: project,
      bundle: true,
      format: "esm",
      conditions: ["workerd", "worker", "browser"],
      loader: { ".wasm": "copy" },
      metafile: true,
    });
    const binaries = Object.keys(metafile.outputs)
      .filter((path) => path.endsWith(".wasm"))
      .map((path) => `(name = "${basename(path)}", wasm = embed "${basename(path)}")`);
    const modules = ['(name = "main.js", esModule = embed "main.js")', ...binaries];
    // The Worker listens on no socket, and its network allows no address. Under this date it has no WeakRef.
    const config = `
      using Workerd = import "/workerd/workerd.capnp";
      const config :Workerd.Config = (services = [
        (name = "main", worker = (compatibilityDate = "2025-01-01", modules = [${modules.join()}])),
        (name = "internet", network = (allow = [])),
      ]);`;
    await writeFile(join(folder, "config.capnp"), config);
    return execute(folder, [pathOf("workerd"), "test", "config.capnp"]);
  });
}
