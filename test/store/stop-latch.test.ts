import fs from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { StopLatch } from '../../main/store/stop-latch.ts';
import { fillDisk } from '../support/full-disk.ts';
import { scratchFolder } from '../support/scratch.ts';

test('a stop and a resume each outlive a restart, and are announced once', () => {
  const home = scratchFolder();
  const latch = new StopLatch(home);
  const seen: boolean[] = [];
  latch.changed.subscribe(() => seen.push(latch.stopped));
  latch.stop();
  latch.stop();
  expect(new StopLatch(home).stopped).toBe(true);
  latch.resume();
  expect(new StopLatch(home).stopped).toBe(false);
  expect(seen).toEqual([true, false]);
});

test('a stop is saved on a disk that was full from the start', () => {
  const home = scratchFolder();
  fillDisk();
  new StopLatch(home).stop();
  expect(new StopLatch(home).stopped).toBe(true);
});

test('removing the file resumes nothing, and the host puts it back', () => {
  const home = scratchFolder();
  const latch = new StopLatch(home);
  latch.stop();
  fs.rmSync(join(home, 'stopped'));
  latch.flush();
  expect([latch.stopped, new StopLatch(home).stopped]).toEqual([true, true]);
});

test('a stop that cannot be saved holds, and says so', () => {
  const latch = new StopLatch(join(scratchFolder(), 'gone'));
  latch.stop();
  expect([latch.stopped, latch.problems]).toEqual([true, [expect.stringContaining('cannot be saved')]]);
});
