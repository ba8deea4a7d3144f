// The playground's page. All that it shows goes in as text, never as markup.
import { Arena, backend } from "restride";
import { duration, speedUp, times } from "../../scripts/bench/format.js";
import { LIBRARY, PLAIN, TUNED, measure, msOf } from "../../scripts/bench/measure.js";
import { selectWorkloads } from "../../scripts/bench/workloads/index.js";
import { EXAMPLES } from "./examples.js";
import { type Inspection, inspect } from "./inspect.js";

const JOBS = ["transpose f32 1000", "RGBA to planes", "RGBA to f32", "cube of", "short rows"];
const ROW_BYTES = 16;

const byId = <T extends HTMLElement>(id: string) => document.getElementById(id) as T;

function element(tag: string, content: string | Node[], className = ""): HTMLElement {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...(typeof content === "string" ? [content] : content));
  return made;
}

function draw({ low, places, followed, isCut, facts, plan }: Inspection): void {
  const cells = places.flatMap((positions, i) => {
    const cell = element(
      "span",
      `${positions[0] ?? ""}${positions.length > 1 ? "+" : ""}`,
      positions.length ? "byte packed" : "byte",
    );
    cell.title = `Address ${low + i}: ${positions.length ? `packed as byte ${positions.slice(0, 20).join(", ")}` : "a gap"}`;
    if (positions.length) cell.style.background = `oklch(0.85 0.12 ${250 - (220 * positions[0]) / followed})`;
    return i % ROW_BYTES ? [cell] : [element("span", `${low + i}`, "address"), cell];
  });
  byId("memory").replaceChildren(...cells);
  byId("caption").textContent =
    `Each square is a byte, numbered in packing order; grey ones are gaps.${isCut ? " Only the start is drawn." : ""}`;
  byId("facts").replaceChildren(
    ...Object.entries(facts).map(([name, value]) =>
      element("div", [element("dt", name), element("dd", JSON.stringify(value))]),
    ),
  );
  byId("plan").textContent = plan;
}

const [examples, source] = [byId<HTMLSelectElement>("examples"), byId<HTMLTextAreaElement>("source")];

function update(): void {
  let problem = "";
  try {
    draw(inspect(source.value));
  } catch (error) {
    problem = (error as Error).message;
  }
  byId("error").textContent = problem;
  byId("result").classList.toggle("stale", problem !== "");
}

function pickExample(): void {
  source.value = EXAMPLES[examples.value];
  update();
}

async function timeJobs(): Promise<void> {
  const button = byId<HTMLButtonElement>("time");
  const arena = new Arena();
  button.disabled = true;
  byId("times").replaceChildren();
  for (const workload of selectWorkloads(JOBS)) {
    byId("status").textContent = `Timing ${workload.name}…`;
    await new Promise((resolve) => setTimeout(resolve, 20));
    const result = await measure(workload, [PLAIN, { ...PLAIN, kind: "arena", arena }], (trial) =>
      trial.time({ rounds: 5, batchMs: 10 }),
    );
    const figures = (["plain", "arena"] as const).map((kind) => {
      const ms = msOf(result, LIBRARY, kind);
      return result.failure ?? `${duration(ms)} (${times(speedUp(ms, msOf(result, TUNED[kind])))})`;
    });
    const cells = [workload.name, duration(msOf(result, TUNED.plain)), ...figures];
    byId("times").append(
      element(
        "tr",
        cells.map((cell) => element("td", cell)),
      ),
    );
  }
  arena.dispose();
  byId("status").textContent = `Done, on the "${backend()}" backend. In brackets: how many times as fast as the loop.`;
  button.disabled = false;
}

examples.append(...Object.keys(EXAMPLES).map((name) => element("option", name)));
examples.addEventListener("change", pickExample);
source.addEventListener("input", update);
byId("time").addEventListener("click", () => void timeJobs());
pickExample();
