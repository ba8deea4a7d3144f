// Finds the programs that tests start, and gives them folders to work in.
import { existsSync } from "node:fs";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import process from "node:process";
import { fileURLToPath } from "node:url";

export const PROJECT = fileURLToPath(new URL("../../", import.meta.url));

const FILE_NAMES = {
  chromium: ["chromium", "chromium-browser", "google-chrome", "chrome"],
  firefox: ["firefox-esr", "firefox"],
  bun: ["bun"],
  workerd: ["workerd"],
  // Other versions of Node and Deno, under the names that .ci/run gives them.
  "node-24": ["node-24"],
  "deno-2.5": ["deno-2.5"],
  "deno-2.8": ["deno-2.8"],
};
export type Program = keyof typeof FILE_NAMES;

function find(program: Program): string | undefined {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const extension = process.platform === "win32" ? ".exe" : "";
  return FILE_NAMES[program]
    .flatMap((name) => folders.map((folder) => join(folder, name + extension)))
    .find(existsSync);
}

const notFound = (program: Program) => `none of ${FILE_NAMES[program].join(", ")} is on PATH`;

export function pathOf(program: Program): string {
  const path = find(program);
  if (path === undefined) throw new Error(notFound(program));
  return path;
}

/** Skips a test, and says so, where the program is missing. Under CI nothing is skipped, so the test fails. */
export function skipWithout(program: Program, context: { skip(note: string): void; task: { name: string } }): void {
  if (process.env.CI || find(program)) return;
  process.stderr.write(`Skipped "${context.task.name}": ${notFound(program)}.\n`);
  context.skip(notFound(program));
}

export const makeFolder = () => mkdtemp(join(tmpdir(), "restride-"));
export const removeFolder = (folder: string) => rm(folder, { recursive: true, force: true, maxRetries: 5 });

export async function withFolder<T>(use: (folder: string) => Promise<T>): Promise<T> {
  const folder = await makeFolder();
  try {
    return await use(folder);
  } finally {
    await removeFolder(folder);
  }
}
