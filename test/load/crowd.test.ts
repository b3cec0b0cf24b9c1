import { expect, test } from 'vitest';
import { useDesktop } from '../support/desktop.ts';
import { launchSubject, nameField } from '../support/subject.ts';
import { useGaugedHost } from './gauged-host.ts';

const desktop = useDesktop();
const host = useGaugedHost(() => desktop.env);

test("50 clients at once: each app gets each action whole and once, in its client's order, and nobody starves", async () => {
  const subjects = [await launchSubject(desktop, { text: '' }), await launchSubject(desktop, { text: '' })];
  await desktop.cover();
  const clients = await Promise.all(Array.from({ length: 50 }, () => host.connect()));
  const appOf = (number: number) => subjects[number % 2]!.app;
  const tokens = (number: number) => [0, 1, 2].map((turn) => `${number}.${turn}`);

  // The first two never let up until all others are done. Those send their calls without waiting for answers.
  let crowded = true;
  const hogs = clients.slice(0, 2).flatMap((client, number) =>
    [0, 1, 2, 3].map(async () => {
      while (crowded) await client.ok('type_text', { app: appOf(number), ...nameField, text: '-;' });
    }),
  );
  const others = [...clients.keys()].slice(2);
  await Promise.all(
    others.flatMap((number) => [
      ...tokens(number).map((token) =>
        clients[number]!.ok('type_text', { app: appOf(number), ...nameField, text: `${token};` }),
      ),
      clients[number]!.ok('get_app_state', { app: appOf(number), include_screenshot: false }),
    ]),
  ).finally(() => (crowded = false));
  await Promise.all(hogs);

  for (const [position, subject] of subjects.entries()) {
    const text: string = JSON.parse(
      subject
        .notes()
        .findLast((note) => note.startsWith('name '))!
        .slice(5),
    );
    const typed = text.split(';').filter((token) => token !== '-' && token !== '');
    const byClient = typed.toSorted((a, b) => Number.parseInt(a) - Number.parseInt(b));
    expect(byClient).toEqual(others.filter((number) => number % 2 === position).flatMap(tokens));
  }
  await desktop.expectUndisturbed();
});

test('ZCode actions that are sent together keep their order, however each names its window', async () => {
  const subject = await launchSubject(desktop);
  await desktop.cover();
  const client = await host.connect({ tools: 'zcode' });
  const app_ref = { pid: subject.pid };
  await client.ok('get_app_state', { app_ref, include_screenshot: true });
  await Promise.all([
    client.ok('key', { app_ref, text: 'F2' }),
    client.ok('left_click', { target: { type: 'coordinate', x: 200, y: 40 } }),
  ]);
  await expect.poll(subject.notes).toEqual(['down F2', 'up F2', 'press']);
  await desktop.expectUndisturbed();
});
