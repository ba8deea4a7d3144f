import { existsSync, readdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { anchorOf } from "../../scripts/playground/manual.js";
import { COMMANDS, execute } from "../runtimes/process.js";
import { PROJECT } from "../runtimes/programs.js";
import { blocksOf, moduleOf, readPage } from "./blocks.js";

const PAGES = [
  "README.md",
  "CONTRIBUTING.md",
  ...readdirSync(join(PROJECT, "docs")).flatMap((name) => (name.endsWith(".md") ? `docs/${name}` : [])),
];
/** A block that exports something is a recipe, which has a test of its own. */
const examples = PAGES.filter((page) => !page.includes("cookbook"))
  .flatMap(blocksOf)
  .filter(({ code }) => !/^export /m.test(code));

test.for(examples)("the example under $heading prints what it says", async ({ heading, code }) => {
  const printed = await execute(PROJECT, [...COMMANDS.node(), fileURLToPath(moduleOf(heading, code))]);
  expect(printed.trim()).toBe(/console\.log.* \/\/ (.*)/.exec(code)[1]);
});

test.for(PAGES)("the files that %s names exist", (page) => {
  const text = readPage(page);
  const links = [...text.matchAll(/\]\(([^)#]+)/g)].map(([, path]) => join(dirname(page), path));
  const paths = [...text.matchAll(/`((?:src|test|scripts|assembly)\/[\w./-]*)`/g)].map(([, path]) => path);
  expect([...links, ...paths].filter((path) => !existsSync(join(PROJECT, path)))).toEqual([]);
});

test.for(PAGES)("the headings that %s links to exist", (page) => {
  const links = [...readPage(page).matchAll(/\]\(([^)#:]*)#([^)]+)\)/g)];
  const broken = links.filter(([, path, anchor]) => {
    const headings = readPage(path ? join(dirname(page), path) : page).match(/(?<=^#+ ).*/gm);
    return !headings.map(anchorOf).includes(anchor);
  });
  expect(broken.map(([link]) => link)).toEqual([]);
});

test.for([
  { page: "docs/reference.md", entries: ["index", "node", "parallel", "stored"], least: 60 },
  { page: "docs/formats.md", entries: ["formats"], least: 7 },
])("$page names every export of its entries", ({ page, entries, least }) => {
  const names = entries.flatMap((entry) =>
    [...readPage(`src/${entry}.ts`).matchAll(/^export (?:type )?\{([^}]*)\}/gm)].flatMap(([, list]) =>
      list.replaceAll("type ", "").match(/\w+/g),
    ),
  );
  expect(names.length).toBeGreaterThan(least);
  expect(names.filter((name) => !new RegExp(`\`(new )?${name}\\b`).test(readPage(page)))).toEqual([]);
});
