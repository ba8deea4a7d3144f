// Which workloads each part of the manual shows.
import { JOB_GROUPS } from "../jobs/index.js";
import { pipelines } from "../kernels/pipelines.js";
import type { Workload } from "../workload.js";

const GROUP_TITLES: Record<string, string> = {
  moves: "Copies and conversions",
  pipelines: "Resizing, mixing and palettes",
  mosaics: "Channels, records and borders",
  bits: "Packed samples",
  reductions: "Reductions",
  statistics: "Statistics",
  sparse: "Sparse matrices",
  recipes: "Recipes",
  calls: "Small calls",
};

const namesOf = (workloads: Workload[]) => workloads.map(({ name }) => name);
const [[firstGroup, first], ...others] = Object.entries(JOB_GROUPS);

/** Every whole job, with none left out. The pipelines are whole jobs too, which the benchmark also runs in an arena. */
export const GROUPS = [[firstGroup, first] as const, ["pipelines", { jobs: pipelines }] as const, ...others].map(
  ([group, { jobs }]) => ({ title: GROUP_TITLES[group] ?? group, names: namesOf(jobs) }),
);

/** The chart: one or two of each kind of work, down to those that gain nothing. */
export const CHARTED = [
  "thumbnail 1080x1920x4x224x398",
  "bilinear input 480x640x640",
  "normalise RGBA to planes 1080x1920",
  "rotate pixels 1080x1920x3",
  "transpose float32 1500x2100",
  "DICOM window 8x512",
  "range of int16 8000000",
  "histogram of floats 4000000x64",
  "unpack 12 bits 2073600",
  "dequantise 4-bit blocks 65536x32",
  "stereo to int16 480000",
  "dense to CSR 2000x2000x10",
  "point records to columns 500000",
  "write into an audio ring 2x128x48000",
];

/** The README's example of a small call. */
export const SMALL_CALL = "write into an audio ring 2x128x48000";

/** Timed on plain arrays, in an arena and on two threads. */
export const KERNELS = [
  "pack vertex field 1048576x8",
  "unpack vertex field 1048576x8",
  "swap i16 8388608",
  "transpose f32 4096x4096",
  "RGBA to planes 1080x1920",
  "tiny, prepared 4x4",
  "tiny, one-off 4x4",
  "small buffers 10000x48",
  "embedding rows 20000x50000x64",
  "single elements 1000000x100000x1",
  "scatter-add 50000x10000x64",
];

/** A small job and a large one, whose first calls are timed. The first is the README's example. */
export const FIRST_CALLS = ["normalise RGBA to planes 224x224", "normalise RGBA to planes 1080x1920"];

/** What a program imports, by the words for it. */
export const BUNDLES = {
  "`view` and `copy`": 'export { view, copy } from "restride";',
  "`view` and `convert`": 'export { view, convert } from "restride";',
  "`view` and `resize`": 'export { view, resize } from "restride";',
  "all of `restride`": 'export * from "restride";',
  "`createPool`": 'export { createPool } from "restride/parallel";',
};
