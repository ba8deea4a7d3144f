import { execFileSync } from "node:child_process";
import { join } from "node:path";
import process from "node:process";
import { expect } from "vitest";
import { type COMMANDS, runInProcess } from "../runtimes/process.js";
import { withFolder } from "../runtimes/programs.js";

/** Runs the cases of pages/hazards.ts in a runtime. Deno may use only their folder. */
export function expectNoHazards(runtime: keyof typeof COMMANDS): Promise<void> {
  return withFolder(async (folder) => {
    const pipe = process.platform === "win32" ? undefined : join(folder, "pipe");
    if (pipe) execFileSync("mkfifo", [pipe]);
    const flags = runtime.startsWith("deno") ? [`--allow-read=${folder}`, `--allow-write=${folder}`] : [];
    const input = { path: join(folder, "data"), pipe };
    const outcome = await runInProcess(runtime, new URL("pages/hazards.ts", import.meta.url), { input, flags });
    expect(outcome).toEqual({ held: pipe ? 11 : 9, failed: [] });
  });
}
