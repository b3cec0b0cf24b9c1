import { expect, onTestFinished } from 'vitest';
import { byRole } from '../support/bridge.ts';
import type { TestDesktop } from '../support/desktop.ts';
import type { CallResult, TestClient } from '../support/host.ts';
import { decode } from '../support/pictures.ts';

interface BoardOptions {
  name?: string;
  size?: [number, number];
  env?: NodeJS.ProcessEnv;
}

/** A window with a red dot, whose title tells where it was last clicked. It lasts for the running test. */
export async function openBoard(
  desktop: TestDesktop,
  { name = 'board', size = [500, 320], env }: BoardOptions = {},
) {
  const board = await desktop.launchFixture('seeing/board.py', [name, ...size.map(String)], { env });
  // The test may have closed it.
  onTestFinished(() => board.quit().catch(() => {}));
  const scale = Number(env?.GDK_SCALE ?? 1);
  const miss = async () => {
    const [x, y] = (/(\d+),(\d+)$/.exec(await desktop.title(board)) ?? []).slice(1).map(Number);
    return Math.max(Math.abs(x! + 0.5 - 305.5 * scale), Math.abs(y! + 0.5 - 207.5 * scale));
  };
  return {
    ...board,
    app: String(board.pid),
    expectDotClicked: () => expect.poll(miss).toBeLessThanOrEqual(1),
  };
}

export function imageOf({ images }: CallResult) {
  return decode(images.at(-1)!);
}

/** The pixel in the middle of the red dot. */
export async function dotIn(result: CallResult) {
  const dot = (await imageOf(result)).find(0xff0000);
  expect(dot, 'the red dot is in the image').toBeDefined();
  return dot!;
}

export function press(client: TestClient, app: string, name: string) {
  return client.ok('click', { app, ...byRole('button', name) });
}
