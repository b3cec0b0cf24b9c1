import * as fc from 'fast-check';

// A fixed seed keeps CI repeatable; `npm run fuzz` varies it and runs far longer.
fc.configureGlobal({
  seed: Number(process.env.FUZZ_SEED ?? 20270102),
  numRuns: Number(process.env.FUZZ_RUNS ?? 200),
});
