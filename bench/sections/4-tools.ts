// Every other tool, by each way to the host.
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { afterAll, expect, onTestFinished, test } from 'vitest';
import { MenuBarApp } from '../../test/support/app.ts';
import { byRole, indexOf } from '../../test/support/bridge.ts';
import { offhand, readResult, run } from '../../test/support/host.ts';
import { launchProbe } from '../../test/support/probe.ts';
import { medianOf, printTable, timed } from '../support/figures.ts';
import { useRig } from '../rig/rig.ts';

type Call = (tool: string, args?: object) => Promise<{ text: string; isError: boolean }>;

const allTools = { OFFHAND_TOOLS: 'all' };
const { desktop, host } = useRig({ compositor: true }, allTools);
/** There are many rows, and `offhand call` starts a process for each. */
const rounds = 3;

async function throughApp(cursor: boolean): Promise<Call> {
  const app = new MenuBarApp({ debugging: false });
  onTestFinished(() => app.close());
  await app.start({ ...desktop.env, ...allTools, OFFHAND_VISUAL_CURSOR: String(cursor) });
  const client = await app.connect();
  return (tool, args) => client.call(tool, args);
}

const ways: Record<string, () => Promise<Call>> = {
  async Socket() {
    const client = await host.connect();
    onTestFinished(() => client.close());
    return (tool, args) => client.call(tool, args);
  },
  async Launcher() {
    const client = new Client({ name: 'benchmark', version: '1' });
    onTestFinished(() => client.close());
    const env = host.env as Record<string, string>;
    await client.connect(new StdioClientTransport({ ...offhand, args: [...offhand.args, 'mcp'], env }));
    return async (name, args) => readResult(await client.callTool({ name, arguments: { ...args } }));
  },
  '`offhand call`': async () => async (tool, args) => {
    const { code, stdout, stderr } = await run(
      offhand,
      ['call', tool, '--args', JSON.stringify(args)],
      host.env,
    );
    return { text: stdout + stderr, isError: code !== 0 };
  },
  App: () => throughApp(false),
  'App, cursor on': () => throughApp(true),
};
const rows = new Map<string, Record<string, number>>();

test.for(Object.keys(ways))('%s', async (way) => {
  const call = await ways[way]!();
  const probe = await launchProbe(desktop, 'GTK 3');
  const form = await desktop.launchFixture('accessibility/gtk.py', ['3', 'Form']);
  for (const app of [probe, form]) onTestFinished(() => app.quit());
  await desktop.cover();

  async function ok(tool: string, args: object = {}) {
    const result = await timed(() => call(tool, args));
    expect(result.isError, `${tool}: ${result.text}`).toBe(false);
    return result;
  }
  const act = (tool: string, args: object = {}) => ok(tool, { app: String(form.pid), ...args });
  const onCanvas = (tool: string, args: object) =>
    ok(tool, { app: String(probe.pid), space: 'desktop', ...args });
  async function measure(label: string, work: (round: number) => Promise<{ ms: number }>, count = rounds) {
    rows.set(label, { ...rows.get(label), [way]: await medianOf(work, count) });
  }

  await act('wait_for', byRole('checkbox', 'Subscribe'));
  const state = await act('get_app_state');
  const [box, field, slider, save] = [
    'checkbox "Subscribe"',
    'textbox "Name"',
    'slider',
    'button "Save"',
  ].map((line) => ({ element_index: indexOf(state, line) }));
  const { x, y } = await probe.pointOf('canvas');
  const presses = [0, 10].map((at_ms) => ({ at_ms, type: at_ms ? 'key_up' : 'key_down', key: 'a' }));

  await measure('`list_apps`', () => ok('list_apps'));
  await measure('`get_app_state`, tree', () => act('get_app_state', { include_screenshot: false }));
  await measure('`get_app_state`, tree and image', () => act('get_app_state'));
  await measure('`read_text`', () => act('read_text', field));
  await measure('`wait_for`, already so', () => act('wait_for', { text: 'Subscribe' }));
  await measure('`screenshot`', () => act('screenshot'));
  await measure('`screenshot`, annotated', () => act('screenshot', { annotate: true }));
  await measure('`viewport`', () => act('viewport', { name: 'top', region: [0, 0, 200, 100] }));
  await ok('viewport', { name: 'top', remove: true });
  await measure('`click`, by index', () => act('click', box));
  await measure('`click`, by locator', () => act('click', byRole('checkbox', 'Subscribe')));
  await measure('`click`, nothing visible follows', () => act('click', save));
  await measure('`type_text`, 20 characters', () =>
    act('type_text', { ...field, text: 'twenty characters in', replace: true }),
  );
  await measure('`select_text`', (round) =>
    act('select_text', { ...field, text: ['twenty', 'characters'][round % 2] }),
  );
  await measure('`press_key`', () => act('press_key', { ...field, key: 'a' }));
  await measure('`timeline`, 10 ms long', () => act('timeline', { events: presses }));
  await measure('`set_value`', (round) => act('set_value', { ...slider, value: 30 + round }));
  await measure('`perform_secondary_action`', () =>
    act('perform_secondary_action', { ...box, action: 'press' }),
  );
  await measure('`select_menu`, nothing visible follows', () =>
    act('select_menu', { path: ['File', 'Export'] }),
  );
  await measure('`scroll`', () => act('scroll', { ...byRole('table'), direction: 'down' }));
  await measure('`hover`, no dwell', (round) => onCanvas('hover', { x: x + round, y, dwell_ms: 0 }));
  await measure('`drag`, nothing visible follows', () =>
    onCanvas('drag', { from_x: x, from_y: y, to_x: x + 80, to_y: y + 40 }),
  );
  await measure('`batch`, 3 clicks', () =>
    act('batch', { steps: Array(3).fill({ tool: 'click', args: box }) }),
  );
  await measure('`window`, move', (round) => act('window', { action: 'move', x: 100 + round * 10, y: 50 }));
  await measure('`clipboard`, write', () => ok('clipboard', { action: 'write', text: 'copied' }));
  await measure('`clipboard`, read', () => ok('clipboard', { action: 'read' }));
  await measure('`files`, put', (round) =>
    ok('files', { action: 'put', name: `${round}.txt`, text: 'kept' }),
  );
  await measure('`record`, 0.1 s', () => act('record', { action: 'sequence', seconds: 0.1 }));
  await measure('`watch`, 1 s', () => act('watch', { seconds: 1 }), 1);
  await measure('`diagnose`', () => ok('diagnose'));
  expect(await probe.events()).toContain('drag 80,40');
  await desktop.expectUndisturbed();

  await measure('`sandbox`, open', () => ok('sandbox', { action: 'open', name: 'apart' }), 1);
  await measure('`open_app`, galculator', () => ok('open_app', { app: 'apart/galculator' }), 1);
  await ok('sandbox', { action: 'close', name: 'apart' });
  await measure('`browser`, open', () => ok('browser', { action: 'open' }), 1);
  await measure('`browser`, evaluate', () => ok('browser', { action: 'evaluate', expression: '6 * 7' }));
  await ok('browser', { action: 'close' });
  await measure('`end_turn`', () => ok('end_turn'));
});

afterAll(() => {
  const names = Object.keys(ways);
  const lines = [...rows].map(([label, byWay]) => [label, ...names.map((way) => byWay[way])]);
  printTable('Each tool, by each way in (ms)', ['Call', ...names], lines);
});
