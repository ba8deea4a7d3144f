// The arguments that reading and writing a descriptor share: where it lies, and in which form.
import { type Options, checkChoice, checkInteger } from "../../core/checks.js";
import { type DType, type DTypeInfo, checkWanted } from "../../core/dtypes.js";
import { fail, show } from "../../core/errors.js";
import { type Backing, backingOf } from "../../memory/backing.js";
import { type Geometry, addressRange } from "../../form/strides.js";
import { ABIS, type Abi } from "./abis.js";

/** `pointerBytes` defaults to 8 for "intel", else to 4 as in wasm32. Addresses are offsets into `memory`. */
export interface DescriptorOptions {
  abi: "intel" | "gfortran" | "flang";
  pointerBytes?: 4 | 8;
  dtype?: DType;
}

export const DESCRIPTOR_OPTIONS = ["abi", "pointerBytes", "dtype"] as const;
const ABI_NAMES = ["intel", "gfortran", "flang"] as const;
const WORDS_PER_DIMENSION = 3;

export class Site {
  readonly caller: string;
  readonly abi: Abi;
  readonly pointerBytes: 4 | 8;
  readonly element: DTypeInfo | undefined;
  readonly address: number;
  readonly memory: Backing;

  constructor(caller: string, memory: unknown, address: unknown, options: Options<keyof DescriptorOptions>) {
    const { abi, pointerBytes, dtype } = options;
    this.caller = caller;
    this.abi = ABIS[checkChoice(caller, "abi", abi, ABI_NAMES)];
    this.pointerBytes = checkChoice(caller, "pointerBytes", pointerBytes, [4, 8], this.abi.defaultPointerBytes);
    this.element = checkWanted(caller, dtype);
    this.address = checkInteger(caller, "address", address);
    const isMemory = Object.prototype.toString.call(memory) === "[object WebAssembly.Memory]";
    this.memory = backingOf(caller, "memory", isMemory ? (memory as WebAssembly.Memory).buffer : memory);
  }

  /** The index of a dimension's first word. */
  wordOf(axis: number): number {
    return this.abi.headerWords(this.pointerBytes) + WORDS_PER_DIMENSION * axis;
  }

  /** The bytes of a descriptor of this rank, which must all lie in the memory. */
  checkRoom(rank: number): number {
    const { caller, address, memory } = this;
    const bytes = this.wordOf(rank) * this.pointerBytes;
    if (address < 0 || address + bytes > memory.length)
      fail(
        "OUT_OF_BOUNDS",
        caller,
        `the descriptor needs ${bytes} bytes at \`address\` ${address}, but \`memory\` has ${memory.length}`,
      );
    return bytes;
  }

  checkInside(what: string, array: Geometry, elementBytes: number): void {
    const { at, lengths, strides } = array;
    const [low, high] = lengths.includes(0) ? [at, at] : addressRange(array, elementBytes);
    if (low < 0 || high > this.memory.length)
      fail(
        "OUT_OF_BOUNDS",
        this.caller,
        `${what} at address ${at}, of shape ${show(lengths)} with byteStrides ${show(strides)}, reaches byte ${low < 0 ? low : high}, but \`memory\` has ${this.memory.length}`,
      );
  }
}
