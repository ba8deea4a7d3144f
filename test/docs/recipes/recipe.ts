// Ties each recipe of the cookbook to its test.
import { test } from "vitest";
import { blocksOf, moduleOf } from "../blocks.js";

export const RECIPES = blocksOf("docs/cookbook.md");
export const tested = new Set();

/** Declares a test of the recipe whose heading has `words`. `more` is code to add to its module. */
export function recipe(words: string, check, more = "") {
  const { heading, code } = RECIPES.find((each) => each.heading.includes(words));
  tested.add(heading);
  test(heading, async (context) => {
    const url = moduleOf(heading, code + more);
    await check(await import(url.href), url, context);
  });
}
