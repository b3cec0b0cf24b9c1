import { writeFileSync } from 'node:fs';
import { beforeAll, expect, test } from 'vitest';
import { expectRefused } from '../support/bridge.ts';
import { useDesktop } from '../support/desktop.ts';
import { useHost } from '../support/host.ts';
import { launchSubject, type Subject } from '../support/subject.ts';
import { callEveryTool, callRow, learn, notRefused, profiles, type Row, rowsFor } from './every-tool.ts';

const desktop = useDesktop();
const host = useHost(() => ({ ...desktop.env, OFFHAND_TOOLS: 'all', OFFHAND_AUTO_SKY_CLICK: 'never' }));
let subject: Subject;

beforeAll(async () => {
  subject = await launchSubject(desktop);
  const loosened = { windowRecovery: 'always', skyClick: 'always', realPointer: 'asked' };
  writeFileSync(host.paths.settings, JSON.stringify({ version: 1, ...loosened }));
});

test('every parameter that asks for a risk path is refused, alone or in a batch', async () => {
  const client = await host.connect();
  const { tools } = await client.sdk.listTools();
  const asking = tools.flatMap(({ name, inputSchema }) => {
    const [, , args] = rowsFor('offhand', subject).find(([tool]) => tool === name)!;
    return Object.entries<any>(inputSchema.properties ?? {}).flatMap(([parameter, schema]) => {
      const risky = (schema.enum ?? []).filter((word: string) =>
        /^(global|sky_click|focus|restore)$/.test(word),
      );
      const values: unknown[] = parameter === 'allow_window_recovery' ? [true] : risky;
      return values.map((value): Row => [name, 'app', { ...args, [parameter]: value }]);
    });
  });
  const batched = asking.map(([tool, , args]): Row => ['batch', 'app', { steps: [{ tool, args }] }]);
  await desktop.cover();

  expect(asking.length).toBeGreaterThan(20);
  const results = await Promise.all([...asking, ...batched].map((row) => callRow(client, row)));
  expect(notRefused(results, 'risk_path_off')).toEqual([]);
  const zcode = await host.connect({ tools: 'zcode' });
  expectRefused(
    await zcode.call('open_application', { app: { pid: subject.pid }, activate: true }),
    'risk_path_off',
  );
  expect(subject.notes()).toEqual([]);
  await desktop.expectUndisturbed();
});

test('no tool brings back a minimized window, or sends it input', async () => {
  const looking = profiles.map(async (profile) => {
    const client = await host.connect({ tools: profile });
    return { profile, client, aim: await learn(client, profile, subject) };
  });
  const clients = await Promise.all(looking);
  await desktop.minimize(subject);
  await desktop.cover();

  for (const { profile, client, aim } of clients) await callEveryTool(client, profile, aim, ['app']);
  expect([await desktop.isMinimized(subject), subject.notes()]).toEqual([true, []]);
  await desktop.expectUndisturbed();
});
