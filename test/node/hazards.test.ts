import { test } from "vitest";
import { expectNoHazards } from "./hazards.js";

test.for(["node", "deno"])("%s loses and misplaces no byte of a file or a pipe", (runtime) => expectNoHazards(runtime));
