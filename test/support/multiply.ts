import { expect, onTestFinished } from 'vitest';
import type { TestDesktop } from './desktop.ts';
import { readResult } from './host.ts';

/** Calls a tool through some client, and gives the MCP result. */
export type CallTool = (name: string, args: Record<string, string>) => Promise<unknown>;

/** Presses 7, *, 6 and = in galculator, and checks what the client then reads. */
export async function multiply(callTool: CallTool) {
  const app = 'galculator';
  for (const name of ['7', '*', '6', '=']) {
    const locator = `getByRole('button', { name: '${name}', exact: true })`;
    const { receipt, text } = readResult(await callTool('click', { app, locator }));
    expect(receipt.outcome, text).toBe('delivered');
  }
  expect(readResult(await callTool('get_app_state', { app })).text).toContain('"42"');
}

/** Has the task done behind the person's window, then asks galculator itself for the product. */
export async function expectQuietProduct(desktop: TestDesktop, task: () => Promise<void>) {
  const calculator = await desktop.launch('galculator');
  onTestFinished(() => calculator.quit());
  await desktop.cover();
  await task();
  await desktop.expectUndisturbed();

  // With the pointer still, the focus guard would take this switch for the app's doing and undo it.
  await desktop.run('xdotool', 'mousemove_relative', 5, 5);
  await desktop.run('xdotool', 'windowactivate', '--sync', calculator.id, 'key', 'ctrl+c');
  await expect.poll(() => desktop.run('xclip', '-o', '-selection', 'clipboard')).toBe('42');
}
