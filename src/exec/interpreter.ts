// Runs a plan. It was made for this placement, and the caller has checked bounds, overlap and that nothing is detached.
import type { Backing } from "../memory/backing.js";
import { type Frame, entriesOf } from "../nest/frame.js";
import { type Repeat, SCRATCH, type Series, type Step } from "../nest/steps.js";

export function runStep(step: Step, frame: Frame): void {
  const { backings, addresses } = frame;
  if (step.kind === "call") step.kernel.run(step.params, backings[0], addresses[0], backings[1], addresses[1], frame);
  else if (step.kind === "repeat") runRepeat(step, frame);
  else runSeries(step, frame);
}

function runRepeat({ along, body }: Repeat, frame: Frame): void {
  const { count, strides, lookup } = along;
  const entries = lookup && entriesOf(along, frame);
  const inner = innerFrame(frame, 0);
  for (let i = 0; i < count; i++) {
    for (let operand = 0; operand < strides.length; operand++) {
      const steps = entries && lookup.operand === operand ? entries[i] : i;
      inner.backings[operand] = frame.backings[operand];
      inner.addresses[operand] = frame.addresses[operand] + steps * strides[operand];
    }
    runStep(body, inner);
  }
}

function runSeries({ steps, held }: Series, frame: Frame): void {
  const inner = innerFrame(frame, held);
  for (let i = 0; i < steps.length; i++) {
    const { step, offsets, operands } = steps[i];
    for (let own = 0; own < offsets.length; own++) {
      const operand = operands ? operands[own] : own;
      inner.backings[own] = operand === SCRATCH ? (frame.scratch as Backing) : frame.backings[operand];
      inner.addresses[own] = (operand === SCRATCH ? frame.scratchAt : frame.addresses[operand]) + offsets[own];
    }
    runStep(step, inner);
  }
}

function innerFrame(frame: Frame, held: number): Frame {
  const { workspace, backings, addresses, list, argument, scratch } = frame;
  const inner = (frame.inner ??= {
    workspace,
    backings: new Array<Backing>(backings.length),
    addresses: new Array<number>(addresses.length),
    list,
    argument,
    scratch,
    scratchAt: 0,
    inner: undefined,
  });
  inner.scratchAt = frame.scratchAt + held;
  return inner;
}
