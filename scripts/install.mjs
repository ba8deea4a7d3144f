// Installs the development dependencies, unless they are all there at their pinned versions. Needs only Node.
import { execSync } from "node:child_process";
import { existsSync, lstatSync, readFileSync } from "node:fs";

/**
 * @param {string} folder
 * @returns {{ version?: string, devDependencies?: Record<string, string> }}
 */
function manifest(folder) {
  const file = `${folder}/package.json`;
  return existsSync(file) ? JSON.parse(readFileSync(file, "utf8")) : {};
}

const pinned = Object.entries(manifest(".").devDependencies ?? {});
const isComplete = pinned.every(([name, version]) => manifest(`node_modules/${name}`).version === version);
// A linked node_modules belongs to another checkout, and `npm ci` would empty it.
const isLinked = lstatSync("node_modules", { throwIfNoEntry: false })?.isSymbolicLink();

if (!isComplete && !isLinked)
  execSync("npm ci --include=dev --no-audit --no-fund --loglevel=error", { stdio: "inherit" });
