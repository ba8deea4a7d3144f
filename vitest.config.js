import { defineConfig } from "vitest/config";

const SLOW = "test/slow/**/*.test.ts";
const OTHER_ENGINES = "test/runtimes/engines/*.test.ts";

export default defineConfig({
  test: {
    // The default leaves one core free, which on two cores is half of them.
    maxWorkers: "100%",
    // These only end a test that hangs. The longest take 20 seconds on idle cores, and five times that on busy ones.
    testTimeout: 180_000,
    hookTimeout: 120_000,
    projects: [
      { extends: true, test: { name: "main", include: ["test/**/*.test.ts"], exclude: [SLOW, OTHER_ENGINES] } },
      // One file at a time: these take gigabytes, and some measure memory.
      { extends: true, test: { name: "slow", include: [SLOW], testTimeout: 600_000, fileParallelism: false } },
      { extends: true, test: { name: "engines", include: [OTHER_ENGINES] } },
    ],
  },
});
