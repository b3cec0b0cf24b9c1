import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { scratchFolder } from '../support/scratch.ts';

const run = promisify(execFile);

test.runIf(process.platform === 'linux')(
  'the demo prints its calls, and saves a picture of the calculator',
  async () => {
    const cwd = scratchFolder();
    const { stdout } = await run(process.execPath, [join(import.meta.dirname, '../../scripts/demo.ts')], {
      cwd,
    });

    expect(stdout).toMatch(
      /> click .*\ndelivered, applied: click \[\d+\] button "=".*\n~ \[\d+\] textbox.* value="42"/,
    );
    const picture = /The picture is (.*)/.exec(stdout)![1]!;
    expect((await run('identify', ['-format', '%w %k', picture])).stdout).toMatch(/^3\d\d \d{2,}$/);
  },
);
