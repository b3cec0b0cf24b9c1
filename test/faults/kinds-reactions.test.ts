import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { build } from 'vite';
import { afterAll, beforeAll, beforeEach, describe, expect, onTestFinished, test } from 'vitest';
import { byLabel, byRole, expectRefused, inWindow, useBridge } from '../support/bridge.ts';
import { fixture, type TestApp } from '../support/desktop.ts';
import { launchSubject, nameField } from '../support/subject.ts';

const { desktop, host, cover, work } = useBridge();

test('the answer to a click waits for a late reaction, and includes it', async () => {
  const app = await work(desktop.launchFixture('kinds/late.py'), { focusReturned: true });
  await app.read();
  expect((await app.apply('click', byRole('button', 'Work'))).text).toContain('"Worked"');
  expect((await app.apply('click', byRole('button', 'Ask…'))).text).toMatch(/\+ +\[\d+\] button "Agree"/);
});

test('text with a NUL in it is refused before the selection is erased for it', async () => {
  const subject = await launchSubject(desktop);
  const app = await work(subject);
  await app.apply('select_text', { ...nameField, text: 'some' });
  expectRefused(await app.call('type_text', { ...nameField, text: 'a\0b' }), 'invalid_arguments');
  expectRefused(await app.call('set_value', { ...nameField, value: 'a\0b' }), 'invalid_arguments');
  expect((await app.ok('read_text', nameField)).text).toBe('"some text"');
  expect(subject.notes().join()).not.toContain('name');
});

describe('a form that React controls', () => {
  let window: TestApp;
  let app: ReturnType<typeof inWindow>;
  const title = () => desktop.title(window);

  beforeAll(async () => {
    const outDir = join(desktop.home, 'react');
    await build({
      configFile: false,
      logLevel: 'silent',
      define: { 'process.env.NODE_ENV': '"production"' },
      build: {
        outDir,
        lib: { entry: fixture('kinds/controlled.js'), formats: ['iife'], name: 'form', fileName: 'form' },
      },
    });
    const script = pathToFileURL(join(outDir, 'form.iife.js')).href;
    window = await desktop.launchChromium(`<main></main><script src="${script}"></script>`, {
      title: 'old, Small.',
    });
    app = inWindow(await host.connect(), window);
    await app.until(byLabel('Name'));
  });
  beforeEach(() => cover());
  afterAll(() => window.quit());

  test('has a field and a select set in its state, and shows them in the change list', async () => {
    await app.read();
    const named = await app.apply('set_value', { ...byLabel('Name'), value: 'new' });
    expect(named.text).toMatch(/~ \[\d+\] textbox "Name".* value="new"/);
    const sized = await app.apply('set_value', { ...byLabel('Size'), value: 'Large' });
    expect(sized.text).toMatch(/~ \[\d+\] combobox "Size".* value="Large"/);
    await expect.poll(title).toContain('new, Large.');
  });

  test('is not said to have a value that it puts back', async () => {
    const { receipt } = await app.call('set_value', { ...byLabel('Fixed'), value: 'other' });
    expect(receipt.outcome).toBe('delivered');
    expect(receipt.effect).not.toBe('applied');
  });

  test.each(['fr', 'de'])('takes exactly the text under the %s layout', async (layout) => {
    await desktop.run('setxkbmap', layout);
    onTestFinished(async () => {
      await desktop.run('setxkbmap', 'us');
    });
    const text = `${layout} azqwy 123 @{ê}ß Привет`;
    await app.apply('type_text', { ...byLabel('Name'), text, replace: true });
    await expect.poll(title).toContain(`${text},`);
  });
});
