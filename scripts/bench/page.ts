// Rewrites the measured parts of the manual's pages.
import { readFileSync, writeFileSync } from "node:fs";
import { availableParallelism, cpus } from "node:os";
import { join } from "node:path";
import { format, resolveConfig } from "prettier";
import { PROJECT } from "../../test/runtimes/programs.js";

export const MACHINE = `${availableParallelism()} cores (${cpus()[0].model.trim()})`;

/** Paragraphs of Markdown, by the marker that they follow. */
export type Sections = Record<string, string[]>;

export const table = (columns: string[], rows: string[][]) =>
  [columns, columns.map(() => "---"), ...rows].map((cells) => `| ${cells.join(" | ")} |`).join("\n");

/** Replaces what lies between each `<!-- MARKER -->` and the next `<!-- end -->`. */
export function withSections(text: string, sections: Sections): string {
  return Object.entries(sections).reduce((page, [marker, paragraphs]) => {
    const section = new RegExp(`(?<=<!-- ${marker} -->\n)[^]*?(?=<!-- end -->)`);
    if (!section.test(page)) throw new Error(`the page has no section marked "${marker}"`);
    return page.replace(section, () => `\n${paragraphs.join("\n\n")}\n\n`);
  }, text);
}

/** `page` is relative to the project. */
export async function writeSections(page: string, sections: Sections): Promise<void> {
  const file = join(PROJECT, page);
  const text = withSections(readFileSync(file, "utf8"), sections);
  writeFileSync(file, await format(text, { ...(await resolveConfig(file)), filepath: file }));
}
