// A conversion as one of several moves, or with a mosaic as a side.
import type { AnyShaped, Method, Move } from "../describe/shaped.js";
import { viewTask } from "../exec/move-view.js";
import type { Request } from "./convert-checks.js";
import { mapFactors } from "./convert-options.js";
import { convertTask, isCopy, needsCopy } from "./convert-task.js";

export function convertMove({ source, target, recipe }: Request<AnyShaped>): Move<AnyShaped> {
  function requestFor(pair: Move): Request {
    let next = 0;
    return { source: pair.source, target: pair.target, recipe: mapFactors(recipe, () => pair.factors[next++]) };
  }
  const method: Method = {
    task(pair) {
      const request = requestFor(pair);
      return isCopy(request) ? viewTask(pair.source, pair.target) : convertTask(request);
    },
    worksInPlace(pair) {
      const request = requestFor(pair);
      return !isCopy(request) && !needsCopy(request);
    },
  };
  return { source, target, factors: recipe.factors, method };
}
