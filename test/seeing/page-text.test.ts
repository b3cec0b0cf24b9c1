import { expect, test } from 'vitest';
import { byRole, page, useBridge } from '../support/bridge.ts';

const { desktop, work } = useBridge();

async function openLedger() {
  const browser = await work(desktop.launchChromium(page('ledger.html'), { title: 'Ledger' }));
  await browser.until({ text: 'Refund' });
  return browser;
}

test('a sentence with styled words and links is found as it is shown', async () => {
  const browser = await openLedger();
  const sentence = 'Your balance is $42.50, as of today.';
  const verdictOn = async (condition: object) =>
    (await browser.call('wait_for', { ...condition, timeout_ms: 0 })).receipt.verdict;

  expect((await browser.read()).text).toContain(`text "${sentence}"`);
  expect((await browser.read({ query: 'is $42.50' })).text).toContain(`text "${sentence}"`);
  expect(await verdictOn({ text: sentence })).toBe('satisfied');
  expect(await verdictOn({ text_gone: 'Saved 3 entries, all!' })).toBe('unsatisfied');
  expect(await verdictOn({ locator: "getByText('$42.50')", count: 1 })).toBe('satisfied');
});

test('a row keeps the place of an empty cell, and reads whole beside its button', async () => {
  const browser = await openLedger();
  const { text } = await browser.read();
  expect(text).toContain('row "Rent | 500"');
  expect(text).toContain('row "Refund |  | 500"');
  expect((await browser.ok('read_text', byRole('row', 'Refund 500 Undo'))).text).toBe(
    JSON.stringify('Refund |  | 500\nUndo'),
  );
});

test('words in strong, em and code are read, in view or not', async () => {
  const browser = await openLedger();
  const { text } = await browser.read();
  expect(text).toContain('text "Next: pay, file, run audit."');
  expect(text).toContain('link "rules"');
  expect((await browser.read({ query: 'for good' })).text).toContain('text "Closed for good."');
});
