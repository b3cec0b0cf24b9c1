// What Offhand costs to start and to keep running.
import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, expect, onTestFinished, test } from 'vitest';
import { MenuBarApp } from '../../test/support/app.ts';
import { inWindow } from '../../test/support/bridge.ts';
import { fixture, useDesktop } from '../../test/support/desktop.ts';
import { type Cell, figure, medianOf, printTable, timed } from '../support/figures.ts';
import { TestHost } from '../../test/support/host.ts';
import { cpuMs, megabytes } from '../support/usage.ts';

const desktop = useDesktop({ compositor: true });
const rows: Cell[][] = [];
/** A window stays watched for 10 s after the last call. */
const [windDownMs, idleMs] = [11_000, 10_000];

test('start and idle', async () => {
  const [host, app] = [new TestHost(), new MenuBarApp({ debugging: false })];
  const calculator = await desktop.launch('galculator');
  onTestFinished(() => calculator.quit());
  const startMs: number[] = [];
  for (const program of [host, app]) {
    onTestFinished(() => program.close());
    const restart = () => program.quit().then(() => timed(async () => [await program.start(desktop.env)]));
    startMs.push(await medianOf(restart, 3));
    const { ok, client } = inWindow(await program.connect(), calculator);
    await ok('get_app_state');
    await ok('click', { locator: "getByRole('button', { name: '7' })" });
    await client.ok('end_turn');
  }
  await sleep(windDownMs);
  const groups = [[host.process.pid!], app.processes()];
  const before = groups.map(cpuMs);
  await sleep(idleMs);
  for (const [index, pids] of groups.entries()) {
    const share = ((cpuMs(pids) - before[index]!) / idleMs) * 100;
    const memory = megabytes(pids, pids.length > 1 ? 'Pss' : 'Rss');
    rows.push([['`offhand serve`', 'The app'][index], startMs[index], `${figure(share)}%`, memory]);
  }
});

test('a 60 s watch', async () => {
  const host = await new TestHost().start(desktop.env);
  onTestFinished(() => host.close());
  const browser = await desktop.launchChromium(fixture('seeing/motion.html'));
  onTestFinished(() => browser.quit());
  const watching = inWindow(await host.connect(), browser).ok('watch', { seconds: 60, fps: 10 });
  const tens = [10, 20, 30, 40, 50, 60];
  const peaks: number[] = [];
  for (const _ of tens) {
    const samples: number[] = [];
    while (samples.length < 20)
      samples.push(await sleep(495).then(() => megabytes([host.process.pid!], 'Rss')));
    peaks.push(Math.max(...samples));
  }
  expect((await watching).receipt.verdict).toBeDefined();
  const header = ['Seconds', ...tens.map((end) => `${end - 10} to ${end}`)];
  printTable('Memory during a watch at 10 frames a second', header, [['Peak (MB)', ...peaks]]);
});

afterAll(() =>
  printTable('Start and idle', ['Host', 'Start to serving (ms)', 'Idle CPU', 'Idle memory (MB)'], rows),
);
