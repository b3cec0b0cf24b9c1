import { expect, test, vi } from 'vitest';
import { returnFocus } from '../../main/app/focus-return.ts';
import type { Window } from '../../main/desktop/scene.ts';

const window = (id: number, more: Partial<Window> = {}): Window => ({
  id,
  pid: 1,
  title: '',
  frame: { x: 0, y: 0, width: 400, height: 300 },
  kind: 'normal',
  modal: false,
  visibility: 'shown',
  ...more,
});

function fakeMac(windows: Window[]) {
  return { scene: async () => ({ apps: [], windows, displays: [], locked: false }), arrange: vi.fn() };
}

test("the keyboard goes to the front window of another app on the person's Space", async () => {
  const passedOver = [{ pid: process.pid }, { kind: 'popup' }, { visibility: 'other_space' }] as const;
  const desktop = fakeMac([...passedOver.map((more, id) => window(id, more)), window(7), window(8)]);
  await returnFocus(desktop, () => true);
  expect(desktop.arrange).toHaveBeenCalledExactlyOnceWith(window(7), { type: 'activate' });
});

test('the focus stays where the person has put it meanwhile', async () => {
  const desktop = fakeMac([window(7)]);
  await returnFocus(desktop, vi.fn().mockReturnValueOnce(true).mockReturnValue(false));
  expect(desktop.arrange).not.toHaveBeenCalled();
});
