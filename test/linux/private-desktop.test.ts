import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { startPrivateDesktop } from '../../main/desktop/linux/private-desktop.ts';
import { Connection } from '../../main/desktop/linux/x11/connection.ts';
import { processFile, startProcess } from '../../main/desktop/processes.ts';
import { useDesktop } from '../support/desktop.ts';

const isRunning = (pid: number) => /State:\s+[^Z\s]/.test(processFile(pid, 'status'));

test('names the packages that are missing', async () => {
  await expect(startPrivateDesktop({ env: { PATH: '' } })).rejects.toThrow(/install xvfb dbus openbox$/);
});

test('closing ends its apps, even a frozen one, and leaves no files', async () => {
  const { env, close } = await startPrivateDesktop();
  const { pid } = await startProcess('sleep', ['600'], { env });
  process.kill(pid, 'SIGSTOP');
  await close();
  await expect.poll(() => isRunning(pid)).toBe(false);
  expect(existsSync(env.XDG_RUNTIME_DIR!)).toBe(false);
});

test('ends when its host is killed', async () => {
  const module = new URL('../../main/desktop/linux/private-desktop.ts', import.meta.url);
  const script = `const { env } = await (await import('${module}')).startPrivateDesktop();
    console.log(JSON.stringify(env));`;
  const host = spawn(process.execPath, ['--input-type=module', '-e', script]);
  const env = JSON.parse(String(await once(host.stdout, 'data')));
  const x = await Connection.open(env);
  const { pid } = await startProcess('sleep', ['600'], { env });
  host.kill('SIGKILL');
  await expect.poll(() => isRunning(pid) || existsSync(env.XDG_RUNTIME_DIR)).toBe(false);
  await expect(x.sync()).rejects.toMatchObject({ code: 'desktop_unavailable' });
});

describe.each(['openbox', 'xfwm4'] as const)('under %s', (windowManager) => {
  const desktop = useDesktop({ windowManager });

  test('lets nobody in without its cookie', async () => {
    await expect(Connection.open({ ...desktop.env, XAUTHORITY: '/dev/null' })).rejects.toThrow(/Authoriz/);
  });

  test('the witness notices a key, a pointer move and a stolen focus', async () => {
    const editor = await desktop.launch('mousepad');
    for (const disturbance of [
      ['key', 'a'],
      ['mousemove', 5, 300],
      ['windowactivate', '--sync', editor.id],
    ]) {
      await desktop.cover();
      await desktop.expectUndisturbed();
      await desktop.run('xdotool', ...disturbance);
      await expect(desktop.expectUndisturbed()).rejects.toThrow();
    }
  });
});
