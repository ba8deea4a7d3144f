// Spreads weighted sums over a pool. A share is a range of tiles.
import type { Part } from "../../describe/shaped.js";
import { CALLING_THREAD, type Executor } from "../../exec/executor.js";
import { type Job, type Phases, phase } from "../../exec/jobs.js";
import type { Recipe } from "../convert/recipe.js";
import { type PostedView, Poster, receivedView } from "../posted-views.js";
import { tileCount } from "./schedule.js";
import { type Sums, runTiles } from "./tiles.js";

/** `Sums`, with each view as plain data. */
interface PostedSums extends Omit<Sums, "source" | "target" | "loading" | "finishing"> {
  readonly source: readonly PostedPart[];
  readonly target: readonly PostedPart[];
  readonly loading: PostedRecipe;
  readonly finishing: PostedRecipe;
}
type PostedPart = Omit<Part, "view"> & { readonly view: PostedView };
type PostedRecipe = Omit<Recipe, "factors"> & { readonly factors: readonly PostedView[] };

export const SUM_SHARE: Job<{ sums: PostedSums; first: number; end: number }, void> = {
  name: "sums",
  run({ sums, first, end }, arrays) {
    const [source, target] = [sums.source, sums.target].map((parts) => ({
      parts: parts.map((part) => ({ ...part, view: receivedView(part.view, arrays) })),
    }));
    const [loading, finishing] = [sums.loading, sums.finishing].map((recipe) => ({
      ...recipe,
      factors: recipe.factors.map((factor) => receivedView(factor, arrays)),
    }));
    runTiles(CALLING_THREAD, { ...sums, source, target, loading, finishing }, first, end);
  },
};

/** Every thread reaches the target, and each input that cannot be sent. */
export function* sumInShares(executor: Executor, sums: Sums, most: number): Phases<void> {
  const poster = new Poster(executor);
  const [source, target] = [sums.source, sums.target].map(({ parts }) =>
    parts.map((part) => ({ ...part, view: poster.posted(part.view) })),
  );
  const [loading, finishing] = [sums.loading, sums.finishing].map((recipe) => ({
    ...recipe,
    factors: recipe.factors.map((factor) => poster.posted(factor)),
  }));
  const posted = { ...sums, source, target, loading, finishing };
  const tiles = tileCount(sums.schedule);
  const count = Math.min(most, tiles);
  const firstTile = (share: number): number => Math.floor((tiles * share) / count);
  const inputs = Array.from({ length: count }, (_, share) => ({
    sums: posted,
    first: firstTile(share),
    end: firstTile(share + 1),
  }));
  yield* phase(SUM_SHARE, poster.arrays, inputs);
}
