// Cuts a picture into lines. A line is one row of squares, or a fold, which stands for several rows of gaps.
// Lines are found as they are asked for, so a page costs the same in a picture of any size.

export const PAGE_LINES = 16;
const LEAST_FOLDED_ROWS = 3;

export interface Line {
  start: number;
  end: number;
  isFold: boolean;
}

/** The addresses from `low` up to `high`, some of which are gaps. */
export interface Addresses {
  low: number;
  high: number;
  /** The run of gaps that an address lies in, from `start` up to `end`, which may be infinite. Else an empty run. */
  gapAround(address: number): { start: number; end: number };
}

export class Lines {
  readonly #addresses: Addresses;
  /** The start of the first line, and the end of the last. */
  readonly start: number;
  readonly end: number;

  constructor(
    addresses: Addresses,
    readonly rowLength: number,
  ) {
    this.#addresses = addresses;
    this.start = this.#roundedDown(addresses.low);
    this.end = this.#roundedUp(addresses.high);
  }

  /** The line that holds an address. */
  at(address: number): Line {
    const row = this.#roundedDown(address);
    const gap = this.#addresses.gapAround(row);
    const start = Math.max(this.#roundedUp(gap.start), this.start);
    const end = Math.min(this.#roundedDown(gap.end), this.end);
    const isFold = row < end && end - start >= LEAST_FOLDED_ROWS * this.rowLength;
    return isFold ? { start, end, isFold } : { start: row, end: row + this.rowLength, isFold };
  }

  /** The lines from the one that holds an address on. */
  pageFrom(address: number): Line[] {
    const page: Line[] = [];
    for (let next = address; next < this.end && page.length < PAGE_LINES; next = page[page.length - 1].end)
      page.push(this.at(next));
    return page;
  }

  /** Where the page starts whose last line holds an address. Near the start, that is the first page. */
  startOfPageTo(address: number): number {
    let { start } = this.at(address);
    for (let count = 1; count < PAGE_LINES && start > this.start; count++) start = this.at(start - 1).start;
    return Math.max(start, this.start);
  }

  /** The square that lies `by` addresses on, passing over a fold. Where there is none, it is the same square. */
  step(address: number, by: number): number {
    const isInside = (each: number) => each >= this.#addresses.low && each < this.#addresses.high;
    const next = address + by;
    if (!isInside(next)) return address;
    const { start, end, isFold } = this.at(next);
    const beyond = isFold ? next + Math.sign(by) * (end - start) : next;
    return isInside(beyond) ? beyond : address;
  }

  #roundedDown(address: number): number {
    return Math.floor(address / this.rowLength) * this.rowLength;
  }

  #roundedUp(address: number): number {
    return Math.ceil(address / this.rowLength) * this.rowLength;
  }
}
