import * as fc from 'fast-check';

const numRuns = Number(process.env.FUZZ_RUNS ?? 200);

// A fixed seed keeps CI repeatable; `npm run fuzz` varies it and runs far longer.
fc.configureGlobal({ seed: Number(process.env.FUZZ_SEED ?? 20270102), numRuns });

/** For a property that needs more runs than most, without holding back `npm run fuzz`. */
export function atLeast(runs: number) {
  return { numRuns: Math.max(runs, numRuns) };
}
