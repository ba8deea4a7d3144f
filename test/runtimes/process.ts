// Runs code in a new process of Node, Deno or Bun.
import { execFile } from "node:child_process";
import { mkdir, symlink, writeFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import process from "node:process";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import { pathOf, PROJECT, withFolder } from "./programs.js";

/** Resolves to what the program printed. A failure's message holds all of its output. */
export function execute(
  cwd: string,
  [program, ...args]: string[],
  variables?: Record<string, string>,
): Promise<string> {
  const env = { ...process.env, NO_COLOR: "1", DENO_NO_UPDATE_CHECK: "1", DO_NOT_TRACK: "1", ...variables };
  return new Promise((resolve, reject) => {
    execFile(program, args, { cwd, env, maxBuffer: Infinity }, (error, stdout) => {
      if (error) reject(new Error(error.message + stdout));
      else resolve(stdout);
    });
  });
}

/** What goes before a script's name. Deno gets no permissions. */
export const COMMANDS = {
  node: () => [process.execPath],
  "node-24": () => [pathOf("node-24")],
  deno: () => [process.execPath, createRequire(import.meta.url).resolve("deno/bin.cjs"), "run", "--no-prompt"],
  "deno-2.5": () => [pathOf("deno-2.5"), "run", "--no-prompt"],
  "deno-2.8": () => [pathOf("deno-2.8"), "run", "--no-prompt"],
  bun: () => [pathOf("bun"), "run", "--no-install"],
};

/**
 * As `runInBrowser`, in a project of its own where "restride" is the built package, not bundled.
 * `flags` go to the runtime.
 */
export function runInProcess(
  runtime: keyof typeof COMMANDS,
  module: URL,
  { input, flags = [] }: { input?: unknown; flags?: string[] } = {},
): Promise<unknown> {
  const path = fileURLToPath(module);
  const contents = `
    import main from ${JSON.stringify(path)};
    console.log("\\n" + JSON.stringify({ result: await main(${JSON.stringify(input)}) }));`;
  return withFolder(async (folder) => {
    await mkdir(join(folder, "node_modules"));
    await symlink(PROJECT, join(folder, "node_modules/restride"), "junction");
    await writeFile(join(folder, "package.json"), JSON.stringify({ dependencies: { restride: "*" } }));
    await build({
      stdin: { contents, resolveDir: dirname(path) },
      outfile: join(folder, "main.mjs"),
      bundle: true,
      platform: "node",
      format: "esm",
      external: ["restride", "restride/*"],
    });
    const output = (await execute(folder, [...COMMANDS[runtime](), ...flags, "main.mjs"])).trimEnd();
    return (JSON.parse(output.slice(output.lastIndexOf("\n"))) as { result?: unknown }).result;
  });
}
