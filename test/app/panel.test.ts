import { mkdirSync, readFileSync, realpathSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { MenuBarApp, useApp } from '../support/app.ts';
import { useDesktop } from '../support/desktop.ts';
import { scratchFolder } from '../support/scratch.ts';

const desktop = useDesktop({ compositor: true });

describe('the first run', () => {
  const app = useApp(desktop, {}, { background: false });

  test('opens Set Up, where one click adds Offhand to a client', async () => {
    const panel = await app.page('panel');
    await panel.getByRole('heading', { name: 'Set Up' }).waitFor();
    await panel.getByText('There is nothing to grant').waitFor();
    await panel.getByRole('button', { name: 'Add Offhand in Cursor' }).click();
    await panel.getByRole('listitem').filter({ hasText: 'Cursor' }).getByText('Added').waitFor();
    const { mcpServers } = JSON.parse(readFileSync(join(desktop.home, '.cursor/mcp.json'), 'utf8'));
    expect(mcpServers.offhand).toMatchObject({
      command: realpathSync(app.program.command),
      args: [...app.program.args, 'mcp'],
    });
  });

  test("leaves a client's broken file alone, and says why", async () => {
    const file = join(desktop.home, '.gemini/settings.json');
    mkdirSync(join(desktop.home, '.gemini'));
    writeFileSync(file, '{ "theme": ');
    const panel = await app.page('panel');
    await panel.getByRole('button', { name: 'Add Offhand in Gemini CLI' }).click();
    expect(await panel.getByRole('dialog').innerText()).toContain(file);
    await panel.keyboard.press('Escape');
    expect(readFileSync(file, 'utf8')).toBe('{ "theme": ');
  });

  test('is not repeated', async () => {
    await app.quit();
    await app.start();
    await app.shell.item('Open Offhand');
    expect(await app.pages()).toEqual([]);
  });
});

describe('the panel', () => {
  const app = useApp(desktop, { OFFHAND_VISUAL_CURSOR: '0' });
  const saved = () => JSON.parse(readFileSync(app.paths.settings, 'utf8'));

  test('has a renderer only while it is open', async () => {
    await app.openPanel();
    expect(app.renderers()).toHaveLength(1);
    await desktop.run('wmctrl', '-ic', (await desktop.waitForWindow('Offhand')).id);
    await expect.poll(() => app.renderers()).toEqual([]);
  });

  test('switches a tool group on for connected clients, from the keyboard', async () => {
    const client = await app.connect();
    const tools = async () => (await client.sdk.listTools()).tools.map(({ name }) => name);
    expect(await tools()).not.toContain('clipboard');
    const panel = await app.openPanel('Settings');
    await panel.getByRole('switch', { name: 'Clipboard' }).press('Space');
    await expect.poll(tools).toContain('clipboard');
    await panel.getByRole('switch', { name: 'Clipboard', checked: true }).waitFor();
  });

  test('saves settings, and locks those that the environment fixes', async () => {
    const panel = await app.openPanel('Settings');
    await panel.getByRole('switch', { name: 'Log Typed Text' }).click();
    await panel.getByRole('combobox', { name: 'Keep Entries For' }).selectOption({ label: '7 days' });
    expect(await panel.getByRole('switch', { name: 'Software Cursor' }).isDisabled()).toBe(true);
    await panel.getByText('Set by OFFHAND_VISUAL_CURSOR').waitFor();
    await app.openPanel('Safety');
    await panel.getByRole('combobox', { name: 'Window Recovery' }).selectOption({ label: 'Always' });
    await expect
      .poll(saved)
      .toMatchObject({ logTypedText: true, logRetentionDays: 7, windowRecovery: 'always' });
    await app.shell.item('Window Recovery: Always');
  });

  test('gives every control a name, and keeps the kill switch in view on every pane', async () => {
    for (const pane of ['Activity', 'Safety', 'Settings', 'Set Up']) {
      const outline = await (await app.openPanel(pane)).locator('body').ariaSnapshot();
      expect(outline).toContain('button "Stop All Agents"');
      expect(outline).not.toMatch(/- (button|switch|combobox|radio|searchbox)(?! ")\b/);
    }
  });

  test('cannot be read or operated by an agent', async () => {
    await app.openPanel('Safety');
    const { id, pid } = await desktop.waitForWindow('Offhand');
    const client = await app.connect();
    const before = saved();
    for (const own of [{ app: String(pid) }, { app: 'Offhand' }, { app: String(pid), window_id: id }]) {
      const calls = {
        get_app_state: {},
        screenshot: {},
        click: { locator: "getByRole('button', { name: 'Stop All Agents' })" },
        press_key: { key: 'Tab' },
        type_text: { text: ' ' },
      };
      for (const [tool, args] of Object.entries(calls)) {
        expect((await client.call(tool, { ...own, ...args })).receipt, tool).toMatchObject({
          outcome: 'refused',
          code: 'access_denied',
        });
      }
    }
    expect(saved()).toEqual(before);
  });

  test('runs sandboxed, loads nothing from elsewhere, goes nowhere, and ignores malformed requests', async () => {
    const panel = await app.openPanel('Settings');
    const before = saved();
    const tried = await panel.evaluate(async () => {
      const { host, require, process } = window as any;
      host.send({ type: 'set', patch: { realPointer: 'always' } });
      host.send({ type: 'set', patch: { approvals: [{ key: 'clipboard', label: '', grantedAt: '' }] } });
      host.send(undefined);
      host.send({ type: 'set', patch: { logRetentionDays: 90 } });
      const fails = (attempt: () => unknown) =>
        Promise.try(attempt).then(
          () => false,
          () => true,
        );
      return {
        node: Boolean(require || process),
        popup: window.open('about:blank'),
        fetchFails: await fails(() => fetch(location.href)),
        markupFails: await fails(() => (document.body.innerHTML = '<p>')),
      };
    });
    expect(tried).toEqual({ node: false, popup: null, fetchFails: true, markupFails: true });
    await panel.evaluate(() => location.assign('../prompt/index.html'));
    await expect.poll(saved).toEqual({ ...before, logRetentionDays: 90 });
    expect(await panel.evaluate(() => location.pathname)).toBe('/renderer/panel/index.html');
  });
});

test('damaged settings are reported in the tray and explained in the panel', async () => {
  const home = scratchFolder();
  writeFileSync(join(home, 'settings.json'), '{ "realPointer": "asked", ');
  const app = await new MenuBarApp().start({ ...desktop.env, OFFHAND_HOME: home });
  onTestFinished(() => app.close());
  await app.shell.item('Real Pointer and Focus: Never');
  await app.shell.choose('Something Needs Attention');
  expect(await (await app.page('panel')).getByRole('alert').innerText()).toContain(
    'damaged settings are kept',
  );
});
