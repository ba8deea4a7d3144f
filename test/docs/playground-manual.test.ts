// The manual as the playground serves it.
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { manualFiles } from "../../scripts/playground/manual.js";
import { withFolder } from "../runtimes/programs.js";

test("a new page is served and listed, at any depth, though nothing links to it", () =>
  withFolder(async (project) => {
    const sources = {
      "README.md": "# Start\n[changes](CHANGELOG.md) [code](src/index.ts)",
      "CHANGELOG.md": "No title.",
      "docs/recipes/sound.md": "# Sound & `mix`\n## Limits\n## Limits\n[back](../../README.md#start)",
      "docs/recipes/wave.svg": "<svg/>",
      "docs/playground/main.ts": "",
    };
    for (const [path, text] of Object.entries(sources)) {
      mkdirSync(dirname(join(project, path)), { recursive: true });
      writeFileSync(join(project, path), text);
    }
    const files = manualFiles(project);
    const paths = ["/CHANGELOG.html", "/README.html", "/docs/recipes/sound.html", "/docs/recipes/wave.svg"];
    expect(Object.keys(files).sort()).toEqual(paths);
    expect(files["/README.html"]).toContain('<a href="./docs/recipes/sound.html">Sound &amp; <code>mix</code></a>');
    expect(files["/README.html"]).toContain('<a href="CHANGELOG.html">changes</a> code');
    expect(files["/docs/recipes/sound.html"]).toMatch(/id="limits".*id="limits-1".*href="..\/..\/README.html#start"/s);
  }));
