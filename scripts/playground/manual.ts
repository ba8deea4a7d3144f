// The manual as web pages, so that the playground can link to it.
import { readFileSync, readdirSync } from "node:fs";
import { extname, join, posix, sep } from "node:path";
import { Marked } from "marked";
import { PROJECT } from "../../test/runtimes/programs.js";

const IMAGES = [".svg", ".png"];

interface Page {
  /** Relative to the project. */
  path: string;
  text: string;
}

const isPage = (path: string) => path.endsWith(".md");
const asHtmlPath = (path: string) => path.replace(/\.md(?=#|$)/, ".html");

/** As GitHub makes it, from a heading's HTML. */
export const anchorOf = (heading: string) =>
  heading
    .toLowerCase()
    .replace(/<[^>]*>|&[^;]*;|[^\w -]/g, "")
    .replaceAll(" ", "-");

/** As HTML. */
const titleOf = ({ path, text }: Page) =>
  new Marked().parseInline(/^# (.+)/m.exec(text)?.[1] ?? posix.basename(path, ".md")) as string;

/** `served` are paths in the project. A link to one of its other files becomes plain text. */
function htmlOf({ path, text: source }: Page, pages: Page[], served: string[]): string {
  const folder = posix.dirname(path);
  const anchors: string[] = [];
  const markdown = new Marked({
    renderer: {
      heading(text, level) {
        // GitHub numbers the repeats of a heading.
        const repeats = anchors.filter((anchor) => anchor === anchorOf(text)).length;
        anchors.push(anchorOf(text));
        return `<h${level} id="${anchorOf(text)}${repeats ? `-${repeats}` : ""}">${text}</h${level}>`;
      },
      link(href, _title, text) {
        if (/^(\w+:|#)/.test(href)) return `<a href="${href}">${text}</a>`;
        const isServed = served.includes(posix.join(folder, href.replace(/#.*/, "")));
        return isServed ? `<a href="${asHtmlPath(href)}">${text}</a>` : text;
      },
    },
  });
  const root = posix.relative(folder, ".") || ".";
  const links = pages.map((page) => `<li><a href="${root}/${asHtmlPath(page.path)}">${titleOf(page)}</a></li>`);
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8" />
<meta name="viewport" content="width=device-width, initial-scale=1" />
<title>restride: ${posix.basename(path, ".md")}</title>
<link rel="icon" href="data:," />
<link rel="stylesheet" href="${root}/style.css" />
<body class="manual">
<nav><a href="${root}/README.html">Manual</a> <a href="${root}/index.html">Playground</a></nav>
<details><summary>All pages</summary><ul>${links.join("")}</ul></details>
${markdown.parse(source) as string}`;
}

/** The pages beside the README, and the pages and images at any depth under docs/, by path. */
export function manualFiles(project = PROJECT): Record<string, string | Uint8Array> {
  const inDocs = readdirSync(join(project, "docs"), { recursive: true, encoding: "utf8" });
  const paths = [
    "README.md",
    ...inDocs.map((name) => `docs/${name.replaceAll(sep, "/")}`).sort(),
    ...readdirSync(project).filter((name) => isPage(name) && name !== "README.md"),
  ].filter((path) => isPage(path) || IMAGES.includes(extname(path)));
  const read = (path: string) => readFileSync(join(project, path));
  const pages = paths.filter(isPage).map((path) => ({ path, text: read(path).toString() }));
  return Object.fromEntries([
    ...paths.filter((path) => !isPage(path)).map((path) => [`/${path}`, read(path)] as const),
    ...pages.map((page) => [`/${asHtmlPath(page.path)}`, htmlOf(page, pages, paths)] as const),
  ] as [string, string | Uint8Array][]);
}
