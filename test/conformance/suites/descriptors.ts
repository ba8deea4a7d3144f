// Reads a descriptor that gfortran made, then writes and reads its array in every form.
import { same } from "../assertions.js";
import { crc, noise } from "../bytes.js";

const GIVEN_ADDRESS = 64;
const WRITTEN_ADDRESS = 512;

const fromHex = (text: string) => text.match(/../g).map((digits) => parseInt(digits, 16));

function check({ api, given, place }) {
  const memory = place(new Uint8Array(given.dataAddress + given.dataLength));
  memory.set(noise(given.dataLength, given.seed), given.dataAddress);
  memory.set(fromHex(given.descriptor), GIVEN_ADDRESS);

  function verify(what: string, view) {
    for (const name of ["dtype", "shape", "lowerBounds"]) same(`${what} ${name}`, view[name], given.expect[name]);
    same(`${what} elements`, crc(view.toTypedArray({ order: "F" })), given.expect.packedF);
  }

  const { view } = api.readDescriptor(memory, GIVEN_ADDRESS, { abi: "gfortran", pointerBytes: 8 });
  verify("gfortran", view);
  for (const abi of ["intel", "gfortran", "flang"])
    for (const pointerBytes of [4, 8]) {
      api.writeDescriptor(memory, WRITTEN_ADDRESS, view, { abi, pointerBytes });
      const dtype = abi === "intel" ? { dtype: view.dtype } : {};
      verify(`${abi} round trip`, api.readDescriptor(memory, WRITTEN_ADDRESS, { abi, pointerBytes, ...dtype }).view);
    }
}

export const descriptors = { file: "descriptors", check, rules: {} };
