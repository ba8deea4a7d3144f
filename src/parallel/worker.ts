// A worker's program. The build bundles it into a string, worker.generated.ts.
import { DTYPES } from "../core/dtypes.js";
import { Backing } from "../memory/backing.js";
import { SCRATCH_BYTES } from "../memory/scratch.js";
import { sharedModules } from "../memory/wasm.js";
import { Workspace, residents } from "../memory/workspace.js";
import { FAMILIES, JOBS } from "./jobs.js";
import { withFamilies } from "./lists.js";
import { type Assignment, type Report, SETUP_ID, type Setup, join, runShares } from "./protocol.js";
import { nodeThreads } from "./threads.js";

const parent = nodeThreads()?.parentPort;
const send = (report: Report): void => (parent ? parent.postMessage(report) : postMessage(report));

function setUp({ thread, modules, memory }: Setup): (assignment: Assignment) => void {
  for (const [name, module] of modules) sharedModules.set(name, module);
  const workspace = new Workspace({ buffer: memory.buffer }, memory, thread * SCRATCH_BYTES);
  residents.add(workspace);
  send({ id: SETUP_ID, outcomes: [] });

  return (assignment) => {
    join(assignment.claims, thread);
    const [job] = JOBS.filter(({ name }) => name === assignment.job);
    const arrays = assignment.arrays.map(
      (each) => new Backing(workspace.buffer, each.origin, each.length, DTYPES[each.dtype]),
    );
    send({
      id: assignment.id,
      outcomes: runShares({ job, arrays, inputs: withFamilies(assignment.inputs, FAMILIES) }, assignment.claims),
    });
  };
}

let obey: ((assignment: Assignment) => void) | undefined;

function receive(message: unknown): void {
  if (obey) obey(message as Assignment);
  else obey = setUp(message as Setup);
}

if (parent) parent.on("message", receive);
else addEventListener("message", ({ data }) => receive(data));
