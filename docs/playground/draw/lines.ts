// Cuts a picture into lines. A line is one row of squares, or a fold, which stands for several rows of gaps.

export const PAGE_LINES = 16;
const LEAST_FOLDED_ROWS = 3;

export class Lines {
  /** The first address of each line, and then the end of the last. */
  readonly #bounds: number[] = [];

  /** `usedRows` are first addresses, as a picture gives them. They lie from `low` up to `high`. */
  constructor(
    usedRows: number[],
    low: number,
    high: number,
    readonly rowLength: number,
  ) {
    let next = Math.floor(low / rowLength) * rowLength;
    const addGaps = (end: number) => {
      const step = end - next >= LEAST_FOLDED_ROWS * rowLength ? end - next : rowLength;
      for (; next < end; next += step) this.#bounds.push(next);
    };
    for (const row of usedRows) {
      addGaps(row);
      this.#bounds.push(row);
      next = row + rowLength;
    }
    addGaps(Math.ceil(high / rowLength) * rowLength);
    this.#bounds.push(next);
  }

  get count(): number {
    return this.#bounds.length - 1;
  }

  /** The line that holds an address, or else the nearest. */
  indexOf(address: number): number {
    const after = this.#bounds.findIndex((start) => start > address);
    return Math.max((after < 0 ? this.count : after) - 1, 0);
  }

  page(first: number): { start: number; end: number; isFold: boolean }[] {
    const bounds = this.#bounds.slice(first, first + PAGE_LINES + 1);
    return bounds.slice(1).map((end, i) => ({ start: bounds[i], end, isFold: end - bounds[i] > this.rowLength }));
  }
}
