// usage: npm run faults -- [FILTER [TESTS...]]
// Plants each fault in a copy of the project, and fails unless a test then does. FILTER is a pattern for the
// faults' files and names. TESTS are paths to run in place of the usual suites.
import { execFileSync, spawnSync } from "node:child_process";
import { cpSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import process from "node:process";
import { FAULTS, type Fault } from "./faults.js";

const COPIED = [
  "assembly",
  "dist",
  "scripts/build",
  "src",
  "test",
  "asconfig.json",
  "package.json",
  "vitest.config.js",
];
/** The quickest come first. All but a few tests run on the sources; those run on a `dist` that has no fault. */
const SUITES = [["test/plan", "test/describe", "test/ops"], ["test/kernels"], ["test/fuzz"]];

const [pattern = "", ...tests] = process.argv.slice(2);

function plant({ file, right, wrong }: Fault, folder: string): void {
  const pieces = readFileSync(file, "utf8").split(right);
  if (pieces.length !== 2) throw new Error(`${file} has "${right}" ${pieces.length - 1} times`);
  writeFileSync(join(folder, file), pieces.join(wrong));
}

/** The first test that fails in a copy of the project, if any does. */
function firstFailure(fault?: Fault): string | undefined {
  const cwd = mkdtempSync(join(tmpdir(), "restride-fault-"));
  try {
    for (const path of COPIED) cpSync(path, join(cwd, path), { recursive: true });
    symlinkSync(resolve("node_modules"), join(cwd, "node_modules"), "junction");
    if (fault) plant(fault, cwd);
    execFileSync(process.execPath, ["-e", 'import("./scripts/build/wasm.mjs").then((m) => m.buildWasm())'], { cwd });
    execFileSync(process.execPath, ["-e", 'import("./scripts/build/loops/index.mjs").then((m) => m.buildLoops())'], {
      cwd,
    });

    for (const suite of tests.length > 0 ? [tests] : SUITES) {
      const vitest = ["node_modules/vitest/vitest.mjs", "run", "--project=main", "--bail=1", ...suite];
      const env = { ...process.env, NO_COLOR: "1" };
      const { status, stderr } = spawnSync(process.execPath, vitest, { cwd, env, encoding: "utf8" });
      if (status === 0) continue;
      // A file that does not even load has no " > ", and catches nothing.
      const failed = /FAIL .*?(test\/\S+ > .*)/.exec(stderr);
      if (!failed) throw new Error(stderr);
      return failed[1];
    }
    return undefined;
  } finally {
    rmSync(cwd, { recursive: true, force: true });
  }
}

const alwaysFails = firstFailure();
if (alwaysFails) throw new Error(`a test fails with no fault planted, and would catch them all: ${alwaysFails}`);

const filter = new RegExp(pattern);
for (const fault of FAULTS.filter(({ name, file }) => filter.test(`${file} ${name}`))) {
  const failure = firstFailure(fault);
  console.log(`${failure ? "caught" : "MISSED"}  ${fault.file}: ${fault.name}${failure ? `\n        ${failure}` : ""}`);
  if (!failure) process.exitCode = 1;
}
