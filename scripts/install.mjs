// usage: node scripts/install.mjs [FOLDER]
// Installs a package.json's dependencies, unless they are all there at their pinned versions. Needs only Node.
import { execSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import process from "node:process";

/**
 * @param {string} folder
 * @returns {{ version?: string, dependencies?: Record<string, string>, devDependencies?: Record<string, string> }}
 */
function manifest(folder) {
  const file = `${folder}/package.json`;
  return existsSync(file) ? JSON.parse(readFileSync(file, "utf8")) : {};
}

process.chdir(process.argv[2] ?? ".");
const { dependencies, devDependencies } = manifest(".");
const pinned = Object.entries({ ...dependencies, ...devDependencies });
const isComplete = pinned.every(([name, version]) => manifest(`node_modules/${name}`).version === version);

if (!isComplete) execSync("npm ci --include=dev --no-audit --no-fund --loglevel=error", { stdio: "inherit" });
