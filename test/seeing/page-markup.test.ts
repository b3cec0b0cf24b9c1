import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { byRole, inWindow, page, useBridge } from '../support/bridge.ts';
import { fixture } from '../support/desktop.ts';
import { launchFirefox } from '../support/firefox.ts';

const { desktop, connect, cover, work } = useBridge({ OFFHAND_TOOLS: 'browser' });

async function openInOwnBrowser() {
  await cover();
  const client = await connect();
  const url = `data:text/html,${encodeURIComponent(readFileSync(fixture('pages/markup.html'), 'utf8'))}`;
  await client.ok('browser', { action: 'open', url });
  return { ok: (tool: string, args = {}) => client.ok(tool, { app: 'browser', ...args }) };
}

const browsers = Object.entries({
  Chromium: () => work(desktop.launchChromium(page('markup.html'), { title: 'Markup' })),
  Firefox: () => work(launchFirefox(desktop, page('markup.html'), 'Markup')),
});

test.each<[string, () => Promise<Pick<ReturnType<typeof inWindow>, 'ok'>>]>([
  ...browsers,
  ['the browser tool', openInOwnBrowser],
])('a page in %s keeps every word, in its sentence and only once', async (_, open) => {
  const { ok } = await open();
  const sentence = 'Dear reader, H2O is wet and clear.';
  for (const text of ['Last line', 'Framed words', sentence])
    await ok('wait_for', { text, timeout_ms: 40_000 });
  const shown = [
    sentence,
    'Narrow column',
    'FAQ',
    'Quoted first',
    'Quoted second',
    'Boxed words',
    'if wet:\n  dry()',
  ];

  const { text: state } = await ok('get_app_state', { include_screenshot: false });
  const whole: string = JSON.parse((await ok('read_text')).text);
  for (const words of shown) {
    expect(state).toContain(JSON.stringify(words).slice(1));
    expect(whole).toContain(words);
  }
  expect(whole).toMatch(/Framed words.*Last line/s);
  expect(whole.match(/Notes.*/g)).toEqual(['Notes on water']);
  expect((await ok('get_app_state', { query: 'H2O is wet', include_screenshot: false })).text).toContain(
    sentence,
  );
});

test.each(browsers)(
  'a select with groups in %s is set to any option, and shows the one chosen',
  async (_, open) => {
    const browser = await open();
    await browser.until({ text: 'Last line' });
    for (const value of ['Osaka', 'Lagos', 'Osaka', 'Cairo']) {
      await browser.apply('set_value', { ...byRole('combobox', 'Place'), value });
      await desktop.waitForWindow(`Markup ${value}`);
      expect((await browser.read()).text).toMatch(new RegExp(`combobox "Place".* value="${value}"`));
    }
  },
);

test('a text that the page keeps replacing is in every read', async () => {
  const browser = await work(desktop.launchChromium(page('clock.html'), { title: 'Clock' }));
  await browser.until({ text: 'Tick' });
  for (let read = 0; read < 50; read++) expect((await browser.read()).text).toContain('Tick');
});
