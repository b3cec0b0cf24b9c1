import { beforeAll, expect, onTestFinished, test, vi } from 'vitest';
import { floatingWindow, useApp } from '../support/app.ts';
import { useDesktop } from '../support/desktop.ts';
import { type Diary, launchDiary } from '../support/diary.ts';
import { decode } from '../support/pictures.ts';
import { patiently } from '../support/wire.ts';

const desktop = useDesktop({ compositor: true });
const app = useApp(desktop, { OFFHAND_APP_ACCESS: 'ask', OFFHAND_ALLOW_GLOBAL_POINTER_FALLBACKS: '1' });
const promptWindow = () => floatingWindow(desktop, 'Offhand');
let diary: Diary;

beforeAll(async () => {
  diary = await launchDiary(desktop);
});

/** A new client that reads an app, and the prompt that comes of it. */
async function ask({ name = 'writer', target = diary } = {}) {
  const client = await app.connect({ name });
  onTestFinished(async () => {
    client.close();
    await expect.poll(promptWindow).toBeUndefined();
  });
  const read = () => client.call('get_app_state', { app: target.app, include_screenshot: false });
  const result = read();
  result.catch(() => 'Some tests leave it unanswered.');
  const window = await vi.waitUntil(promptWindow, patiently);
  const page = await app.page('prompt');
  const button = (label: string) => page.getByRole('button', { name: label });
  // The last answer closes the page, at times before it has acknowledged the click.
  const answer = (label: string) =>
    button(label)
      .click()
      .catch((error) => expect(page.isClosed(), error.message).toBe(true));
  return { client, read, result, window, page, button, answer };
}

test('it takes no focus, even when clicked, and allows one connection only', async () => {
  await desktop.cover();
  const { result, read, window, page, button } = await ask();
  expect(await page.getByRole('heading').innerText()).toBe('Allow “writer” to use “Diary”?');
  await desktop.expectUndisturbed();

  const allow = button('Allow for This Connection');
  await expect.poll(() => allow.isEnabled()).toBe(true);
  const box = (await allow.boundingBox())!;
  const spot = [window.x + box.x + 20, window.y + box.y + 10].map(Math.round);
  await desktop.run('xdotool', 'mousemove', ...spot, 'click', 1, 'mousemove', 'restore');
  expect((await result).text).toContain('button "Near"');
  await desktop.expectUndisturbed();
  await expect.poll(promptWindow).toBeUndefined();
  expect((await read()).isError).toBe(false);

  await ask({ name: 'another' });
});

test('Deny refuses the call, and the next one without asking again', async () => {
  const { result, read, answer } = await ask();
  await answer('Deny');
  expect((await result).receipt.code).toBe('access_denied');
  expect((await read()).text).toContain('The person denied');
});

test('Always Allow holds for other clients until it is revoked in the panel', async () => {
  const { result, read, answer } = await ask();
  await answer('Always Allow');
  expect((await result).isError).toBe(false);
  const other = await app.connect();
  await other.ok('click', diary.target('Near'));
  other.close();

  const panel = await app.openPanel('Safety');
  await panel.getByRole('button', { name: 'Revoke Diary' }).click();
  await panel.getByText('Nothing yet').waitFor();
  await panel.close();
  const again = read();
  await app.shell.choose('“writer” Wants to Use “Diary”', 'Deny');
  expect((await again).receipt.code).toBe('access_denied');
});

test('requests queue, and one whose client has left is withdrawn', async () => {
  const first = await ask({ name: 'first' });
  const second = await ask({ name: 'second' });
  await first.page.getByText('1 more request').waitFor();
  first.client.close();
  await second.page.getByRole('heading', { name: '“second”' }).waitFor();
  await second.answer('Allow for This Connection');
  expect((await second.result).isError).toBe(false);
});

test('names from a client and from the screen stay text, and cannot push the buttons away', async () => {
  const hostile = await launchDiary(desktop, '<img src=x onerror=alert(1)>');
  onTestFinished(() => hostile.quit());
  const { page, window } = await ask({ name: `<b>bold</b>\u202e\n${'long '.repeat(200)}`, target: hostile });
  expect(await page.getByRole('heading').innerText()).toMatch(
    /^Allow “<b>bold<\/b> long.*” to use “<img src=x onerror=alert\(1\)>”\?$/i,
  );
  expect(await page.locator('b, img').count()).toBe(0);
  expect(window.height).toBeLessThan(260);
});

test('an agent can neither see nor answer the prompt', async () => {
  const allowed = await ask({ name: 'allowed' });
  await allowed.answer('Allow for This Connection');
  await allowed.result;
  await expect.poll(promptWindow).toBeUndefined();
  const { window, button, page } = await ask({ name: 'waiting' });
  await expect.poll(() => button('Always Allow').isEnabled()).toBe(true);
  const box = (await button('Always Allow').boundingBox())!;
  const spot = { x: window.x + box.x + 20, y: window.y + box.y + 10, space: 'desktop' };
  const { client } = allowed;

  const own = { app: String(app.process.pid), window_id: window.id };
  expect((await client.call('click', { ...own, ...spot })).receipt.code).toBe('access_denied');

  // An app that it may use lies under the prompt, and it clicks there with the real pointer.
  await desktop.move(diary, window.x - 270, 0);
  const through = await client.call('click', { app: diary.app, ...spot, click_method: 'global' });
  expect(through.receipt.outcome).toBe('refused');

  const region = [window.x, window.y, window.width, window.height];
  const picture = await decode(
    (await client.ok('screenshot', { display: 1, region, space: 'desktop' })).images[0]!,
  );
  const column = Array.from({ length: picture.height }, (_, y) => picture.at(picture.width / 10, y));
  expect(new Set(column).size).toBe(1);
  expect(await page.getByRole('heading').innerText()).toContain('“waiting”');
});

test('a call that nobody answers is refused, and says so', async () => {
  const { result } = await ask();
  expect(await result).toMatchObject({
    receipt: { code: 'access_denied' },
    text: expect.stringContaining('has not answered'),
  });
  await expect.poll(promptWindow).toBeUndefined();
});
