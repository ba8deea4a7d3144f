// A worker's program. The build bundles it into a string, worker-source.ts.
import { DTYPES } from "../core/dtypes.js";
import { SCRATCH_BYTES } from "../plan/scratch.js";
import { Backing } from "../run/backing.js";
import { residents } from "../run/residents.js";
import { instantiate } from "../run/wasm.js";
import { Workspace } from "../run/workspace.js";
import { JOBS } from "./jobs.js";
import { type Order, type Report, SETUP_ID, type Setup, join, runShares } from "./protocol.js";
import { nodeThreads } from "./threads.js";

const parent = nodeThreads()?.parentPort;
const send = (report: Report): void => (parent ? parent.postMessage(report) : postMessage(report));

function setUp({ thread, module, memory }: Setup): (order: Order) => void {
  const kernels = instantiate(module, memory);
  if (!kernels) throw new Error("the kernels do not fit the pool's memory");
  const workspace = new Workspace(memory, kernels, thread * SCRATCH_BYTES);
  residents.add(workspace, false);
  send({ id: SETUP_ID, outcomes: [] });

  return (order) => {
    join(order.board, thread);
    const [job] = JOBS.filter(({ name }) => name === order.job);
    const arrays = order.arrays.map(
      (each) => new Backing(workspace.buffer, each.origin, each.length, DTYPES[each.dtype]),
    );
    send({ id: order.id, outcomes: runShares({ job, arrays, inputs: order.inputs }, order.board) });
  };
}

let obey: ((order: Order) => void) | undefined;

function receive(message: unknown): void {
  if (obey) obey(message as Order);
  else obey = setUp(message as Setup);
}

if (parent) parent.on("message", receive);
else addEventListener("message", ({ data }) => receive(data));
