import { afterEach, expect, test, vi } from "vitest";
import { Trials } from "../../src/run/trials.js";

afterEach(() => vi.unstubAllGlobals());

/** The share of 1,000 calls that helped, on a clock by which call i takes `time(helps, i)`. */
function helpedShare(trials: Trials, time, stepOf: (i: number) => object = () => trials) {
  let [clock, helped] = [0, 0];
  vi.stubGlobal("performance", { now: () => clock });
  for (let i = 0; i < 1000; i++) {
    const call = (_step, _workspace, _from, _to, helps) => {
      helped += helps;
      clock += time(helps, i);
    };
    trials.run(call, stepOf(i), undefined, 0, 0);
  }
  return helped / 1000;
}

const helpWins = (helps) => (helps ? 4 : 5);
const helpLoses = (helps) => (helps ? 5 : 4);

test("the quicker way gets nearly every call, and loses them when it is no longer quicker", () => {
  const trials = new Trials();
  expect(helpedShare(trials, helpWins)).toBeGreaterThan(0.95);
  expect(helpedShare(trials, helpLoses)).toBeLessThan(0.12);
  expect(helpedShare(trials, helpLoses)).toBeLessThan(0.04);
  expect(helpedShare(trials, helpWins)).toBeGreaterThan(0.88);
});

test("rare long pauses do not decide", () => {
  const paused = (helps, i) => helpLoses(helps) + (!helps && i % 13 === 0 ? 1000 : 0);
  expect(helpedShare(new Trials(), paused)).toBeLessThan(0.1);
});

test.for([5, 8, 11, 16, 33])("a slow first tile in each row of %i does not decide", (tiles) => {
  expect(helpedShare(new Trials(), (helps, i) => helpWins(helps) + (i % tiles ? 0 : 10))).toBeGreaterThan(0.9);
});

test("different steps are not compared", () => {
  const steps = [{}, {}];
  expect(helpedShare(new Trials(), helpLoses, (i) => steps[i % 2])).toBe(1);
});

test("a host without `performance` runs every call", () => {
  const [trials, call] = [new Trials(), vi.fn()];
  vi.stubGlobal("performance", undefined);
  for (let i = 0; i < 5; i++) trials.run(call, trials, undefined, 0, 0);
  expect(call).toHaveBeenCalledTimes(5);
});
