// Reading and clicking in real windows, beside the peer.
import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, expect, test } from 'vitest';
import { center, contains } from '../../main/base/geometry.ts';
import { indexOf, inWindow } from '../../test/support/bridge.ts';
import { TestHost } from '../../test/support/host.ts';
import { type Subject, subjects } from '../rig/apps.ts';
import { type Cell, geometricMean, medians, printTable, timed, times } from '../support/figures.ts';
import { tokenCounter } from '../support/installed.ts';
import { type Peer, unhurried } from '../support/peer.ts';
import { useRig, type Worked } from '../rig/rig.ts';

const { desktop, host, work, startPeer } = useRig();
const tokens = await tokenCounter();
/** An app goes on working for a moment after it starts, and after a click. */
const restMs = { start: 2_000, click: 300 };

const titles = {
  tree: "Read a window's tree (ms)",
  first: 'The first read by a driver that has just started (ms)',
  image: 'Tree and image (ms)',
  click: 'Click and learn what changed (ms)',
  tokens: 'Tokens for a window',
};
/** Offhand's figure, then the peer's. */
const results = new Map<Subject, Partial<Record<keyof typeof titles, number[]>>>();

const peerWindow = ({ pid, id }: Worked) => ({ pid, window_id: id });

/** The start of a label, as an answer would quote it. The peer labels a slider with its number, as in "50.0". */
function firstWords(label: string) {
  const [line = ''] = label
    .replace(/<p [^>]*>/, '')
    .trim()
    .split(/\n|\uFFFC/);
  return JSON.stringify(line.slice(0, 40).trim().replace(/\.0$/, '')).slice(1, -1);
}

/** The labels of the controls that the peer places inside the window, and that an answer lacks, scroll bars aside. */
async function missingFrom(answer: string, peer: Peer, app: Worked, { unseen }: Subject) {
  const frame = await desktop.frame(app);
  const inView = (await peer.elements(peerWindow(app))).filter(
    ({ frame: box }) =>
      box && box.w > 1 && box.h > 1 && contains(frame, center({ ...box, width: box.w, height: box.h })),
  );
  return inView
    .filter(({ label }) => !answer.includes(firstWords(label)))
    .map(({ role, label }) => `${role} ${label}`)
    .filter((control) => !control.startsWith('scroll bar') && !unseen?.test(control));
}

async function firstRead(app: Worked) {
  const fresh = await new TestHost().start(desktop.env);
  const { read } = inWindow(await fresh.connect(), app);
  return (await timed(read).finally(() => fresh.close())).ms;
}

function clicks(peer: Peer, app: Worked, { line, element, witness }: NonNullable<Subject['click']>) {
  const window = peerWindow(app);
  async function look() {
    await sleep(restMs.click);
    const elements = await peer.elements(window);
    const like = (pattern: RegExp) => elements.filter(({ role, label }) => pattern.test(`${role} ${label}`));
    const state =
      witness === 'title'
        ? await desktop.title(app)
        : like(witness).map(({ label, value, selected }) => [label, value, selected]);
    return { state, token: like(element)[0]?.element_token };
  }
  let seen: Awaited<ReturnType<typeof look>> | undefined;
  const witnessed = (who: string, click: (token?: string) => Promise<{ ms: number }>) => async () => {
    const before = seen ?? (await look());
    const result = await click(before.token);
    seen = await look();
    expect(seen.state, `${who}'s click`).not.toEqual(before.state);
    return result;
  };
  return [
    witnessed('Offhand', async () => {
      const element_index = indexOf(await app.read(), line);
      const result = await timed(() => app.apply('click', { element_index }));
      expect(result.text).toMatch(/\n[-+~] /);
      return result;
    }),
    witnessed('Cua', (element_token) =>
      peer.ok('run_steps', { ...window, steps: [{ tool: 'click', args: { element_token } }], observe: {} }),
    ),
  ];
}

test.for(subjects)('$name', async (subject) => {
  const app = await work(subject.launch(desktop));
  const peer = await startPeer();
  for (const text of subject.shows) await app.until({ text });
  await sleep(restMs.start);
  await desktop.cover();

  const ours = (include_screenshot: boolean) => timed(() => app.read({ include_screenshot }));
  const theirs = (include_screenshot: boolean, more = {}) =>
    peer.ok('get_window_state', { ...peerWindow(app), include_screenshot, ...more });
  const hasTree = subject.shows.length > 0 || undefined;
  const first = [await firstRead(app), (await theirs(false)).ms];
  const [pictured, theirsPictured] = [await ours(true), await theirs(true)];
  expect([pictured.images.length, theirsPictured.hasImage]).toEqual([1, true]);
  const answers = [(await ours(false)).text, (await theirs(false, unhurried)).text];
  for (const text of subject.shows) expect.soft(answers[0]).toContain(text);
  if (hasTree) expect.soft(await missingFrom(answers[0]!, peer, app, subject)).toEqual([]);

  const result = {
    first: hasTree && first,
    tokens: hasTree && answers.map(tokens),
    tree: hasTree && (await medians([() => ours(false), () => theirs(false)])),
    image: await medians([() => ours(true), () => theirs(true)]),
  };
  results.set(subject, result);
  if (subject.click)
    results.set(subject, { ...result, click: await medians(clicks(peer, app, subject.click)) });
});

test('the tool list', async () => {
  const client = await host.connect();
  const lists = [(await client.sdk.listTools()).tools, await (await startPeer()).tools()] as any[][];
  const definitions = (tools: any[]) =>
    JSON.stringify(tools.map(({ name, description, inputSchema }) => ({ name, description, inputSchema })));
  const rows = lists.map((tools, index) => [
    ['Offhand', 'Cua'][index],
    tools.length,
    tokens(definitions(tools)),
  ]);
  printTable('The default tool list', ['', 'Tools', 'Tokens'], rows);
  client.close();
});

afterAll(() => {
  for (const [measure, title] of Object.entries(titles)) {
    const rows = [true, false].flatMap((isTuned): Cell[][] => {
      const group = [...results].flatMap(([subject, result]) => {
        const [ours, theirs] = result[measure as keyof typeof titles] ?? [];
        return ours && theirs && isTuned === !!subject.isTuned ? [{ ...subject, ours, theirs }] : [];
      });
      if (group.length === 0) return [];
      const mean = geometricMean(group.map(({ ours, theirs }) => theirs / ours));
      return [
        ...group.map(({ name, ours, theirs }) => [name, ours, theirs, times(theirs / ours)]),
        [`**${isTuned ? 'Tuned' : 'Untuned'}, geometric mean**`, '', '', `**${times(mean)}**`],
      ];
    });
    printTable(title, ['Window', 'Offhand', 'Cua', 'Cua ÷ Offhand'], rows);
  }
});
