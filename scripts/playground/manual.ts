// The manual as web pages, so that the playground can link to it.
import { readFileSync, readdirSync } from "node:fs";
import { extname, join, posix } from "node:path";
import { Marked } from "marked";
import { PROJECT } from "../../test/runtimes/programs.js";

const IMAGES = [".svg", ".png"];

const asHtmlPath = (path: string) => path.replace(/\.md(?=#|$)/, ".html");

/** As GitHub makes it, from a heading's HTML. */
const anchorOf = (heading: string) =>
  heading
    .toLowerCase()
    .replace(/<[^>]*>|&[^;]*;|[^\w -]/g, "")
    .replaceAll(" ", "-");

/** `path` and `served` are relative to the project. A link to one of its other files becomes plain text. */
function pageOf(path: string, served: string[]): string {
  const folder = posix.dirname(path);
  const markdown = new Marked({
    renderer: {
      heading: (text, level) => `<h${level} id="${anchorOf(text)}">${text}</h${level}>`,
      link(href, _title, text) {
        if (/^(\w+:|#)/.test(href)) return `<a href="${href}">${text}</a>`;
        const isServed = served.includes(posix.join(folder, href.replace(/#.*/, "")));
        return isServed ? `<a href="${asHtmlPath(href)}">${text}</a>` : text;
      },
    },
  });
  const root = posix.relative(folder, ".") || ".";
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8" />
<meta name="viewport" content="width=device-width, initial-scale=1" />
<title>restride: ${posix.basename(path, ".md")}</title>
<link rel="icon" href="data:," />
<link rel="stylesheet" href="${root}/style.css" />
<body class="manual">
<nav><a href="${root}/README.html">Manual</a> <a href="${root}/index.html">Playground</a></nav>
${markdown.parse(readFileSync(join(PROJECT, path), "utf8")) as string}`;
}

/** The README, the pages under docs/ and their images, by path. */
export function manualFiles(): Record<string, string | Uint8Array> {
  const inDocs = readdirSync(join(PROJECT, "docs")).filter((name) => [".md", ...IMAGES].includes(extname(name)));
  const paths = ["README.md", ...inDocs.map((name) => `docs/${name}`)];
  const contentOf = (path: string) => (path.endsWith(".md") ? pageOf(path, paths) : readFileSync(join(PROJECT, path)));
  return Object.fromEntries(paths.map((path) => [`/${asHtmlPath(path)}`, contentOf(path)]));
}
