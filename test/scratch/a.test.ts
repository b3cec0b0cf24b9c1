import { test } from 'vitest';
import { useBridge, byRole } from '../support/bridge.ts';
import { openLinuxDesktop } from '../../main/desktop/linux/index.ts';
import { writeFileSync } from 'node:fs';
const { desktop, work } = useBridge();
const L = (...a) => process.stdout.write(a.join(' ').slice(0, 400) + '\n');
test.each([
  ['gtk', '4'],
  ['qt', '6'],
])(
  '%s',
  async (n, v) => {
    const s = await work(desktop.launchFixture(`kinds/${n}.py`, [v]));
    const c = async (t, a) => {
      const r = await s.call(t, a);
      L(r.text);
      return r;
    };
    const d = await openLinuxDesktop(desktop.env);
    const show = async (f) => {
      await new Promise((r) => setTimeout(r, 700));
      const ws = (await d.scene()).windows.filter((x) => x.pid == s.pid);
      L(JSON.stringify(ws.map((w) => [w.id, w.kind, w.frame])));
      let k = 0;
      const dump = (n, p) => {
        if (n.role != 'generic' && k++ < 18)
          L(p, n.role, n.name, n.states, n.actions, JSON.stringify(n.frame));
        n.children.forEach((c, i) => dump(c, p + ' '));
      };
      for (const w of ws) {
        k = 0;
        const r = (await d.readTree(w, { scope: 'visible', maxNodes: 5000 })).root;
        r && dump(r, '');
      }
      await desktop.run('import', '-window', 'root', `/tmp/tk/${n}${f}.png`);
    };
    await c('click', byRole('combobox'));
    await show(1);
    await s.client.ok('end_turn', {});
    await new Promise((r) => setTimeout(r, 700));
    await c('click', { ...byRole('textbox'), mouse_button: 'right' });
    await show(2);
    await s.client.ok('end_turn', {});
    await new Promise((r) => setTimeout(r, 700));
    for (const value of ['City 70', 'City 3', 'City 50', 'City 60', 'City 70'])
      await c('set_value', { ...byRole('combobox'), value });
    await d.close();
  },
  200000,
);
