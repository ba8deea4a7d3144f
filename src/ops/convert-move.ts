// A conversion as one of several moves, or with a mosaic as a side.
import { type AnyShaped, type Converter, type Move, copyMove } from "../describe/shaped.js";
import type { Request } from "./convert-checks.js";
import { mapFactors } from "./convert-options.js";
import { convertTask, isCopy, needsCopy } from "./convert-task.js";

export function convertMove(request: Request<AnyShaped>): Move<AnyShaped> {
  const { source, target, recipe } = request;
  if (isCopy(request)) return copyMove(source, target);
  function requestFor(pair: Move): Request {
    let next = 0;
    const own = pair.factors === recipe.factors ? recipe : mapFactors(recipe, () => pair.factors[next++]);
    return { source: pair.source, target: pair.target, recipe: own };
  }
  const converter: Converter = {
    task: (pair) => convertTask(requestFor(pair)),
    worksInPlace: (pair) => !needsCopy(requestFor(pair)),
  };
  return { source, target, factors: recipe.factors, converter };
}
