import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { delimiter, dirname, join, resolve } from 'node:path';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { describe, expect, onTestFinished, test } from 'vitest';
import { newUser, run } from '../support/host.ts';
import { multiply } from '../support/multiply.ts';
import { scratchFolder } from '../support/scratch.ts';

/** With the machine's own Node first, where it has one besides the project's. */
const PATH = [
  ...process.env.PATH!.split(delimiter).filter((folder) => !/\.tools|node_modules/.test(folder)),
  dirname(process.execPath),
].join(delimiter);

async function sh(folder: string, script: string) {
  const { code, stderr } = await run({ command: 'sh', args: ['-ec'] }, [`cd "$0"; ${script}`, folder], {
    ...process.env,
    PATH,
  });
  expect(code, stderr).toBe(0);
}

/** The sources as they are now, so that no build here disturbs the dist that other tests are using. */
function copyOfProject() {
  const copy = scratchFolder();
  const listing = execFileSync('git', ['ls-files', '-z', '--cached', '--others', '--exclude-standard']);
  for (const file of listing.toString().split('\0').filter(fs.existsSync)) fs.cpSync(file, join(copy, file));
  return copy;
}

async function expectWorks(command: string) {
  const env = newUser({ PATH });
  const client = new Client({ name: 'test', version: '1' });
  onTestFinished(() => client.close());
  await client.connect(new StdioClientTransport({ command, args: ['mcp'], env }));
  await client.callTool({ name: 'open_app', arguments: { app: 'galculator' } });
  await multiply((name, args) => client.callTool({ name, arguments: args }));
  const { stdout } = await run(
    { command, args: ['call', 'screenshot'] },
    ['--args', '{"app": "galculator", "annotate": true}'],
    env,
  );
  expect(stdout).toMatch(/^Image: /m);
}

describe('`offhand` does a task outside the checkout when installed', { timeout: 900_000 }, () => {
  const install = 'npm install --global --prefer-offline --no-audit --no-fund --prefix "$PWD"';

  test('from `npm pack`', async () => {
    const [project, target] = [copyOfProject(), scratchFolder()];
    fs.symlinkSync(resolve('node_modules'), join(project, 'node_modules'));
    await sh(project, `npm pack --pack-destination '${target}'`);
    await sh(target, `${install} ./offhand-*.tgz`);
    await expectWorks(join(target, 'bin/offhand'));
  });

  test('from a git URL', async () => {
    const [project, target] = [copyOfProject(), scratchFolder()];
    await sh(
      project,
      'git init -q; git add .; git -c user.name=test -c user.email=test@localhost commit -qm test',
    );
    await sh(target, `${install} --install-links 'git+file://${project}'`);
    await expectWorks(join(target, 'bin/offhand'));
  });
});
