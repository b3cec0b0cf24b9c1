// The same work at a usual size, and at ten times that.
import { afterAll, describe, expect, test } from 'vitest';
import { byRole, indexOf } from '../../test/support/bridge.ts';
import { launchProbe } from '../../test/support/probe.ts';
import { invoices, untilRowsLoaded } from '../rig/apps.ts';
import { medianOf, printTable, timed, times } from '../support/figures.ts';
import { useRig } from '../rig/rig.ts';

const rows = new Map<string, number[]>();
const heavyRounds = 3;

async function measure(label: string, work: (round: number) => Promise<object>, count?: number) {
  const ms = await medianOf((round) => timed(() => work(round)), count);
  rows.set(label, [...(rows.get(label) ?? []), ms]);
}

describe('input and tables', () => {
  const { desktop, work } = useRig();

  test.for(['GTK 3', 'Chromium'] as const)('typing into %s', async (toolkit) => {
    const probe = await launchProbe(desktop, toolkit);
    const app = await work(probe);
    await app.until(byRole('button', 'Press'));
    for (const length of [500, 5_000]) {
      const text = (round: number) => `Lap ${round} and `.repeat(length / 10);
      const type = async (round: number) => {
        const field = { locator: "getByRole('textbox').last()" };
        const result = await app.ok('type_text', { ...field, text: text(round), replace: true });
        await expect.poll(probe.text, { interval: 5, timeout: 60_000 }).toBe(text(round));
        return result;
      };
      await measure(`Type 500 or 5,000 characters, ${toolkit}`, type, heavyRounds);
    }
  });

  test('a batch', async () => {
    const app = await work(desktop.launchFixture('accessibility/gtk.py', ['3', 'Form']));
    const click = { tool: 'click', args: byRole('checkbox', 'Subscribe') };
    await app.until(click.args);
    for (const length of [10, 100]) {
      const batch = () => app.apply('batch', { steps: Array(length).fill(click) });
      await measure('A batch of 10 or 100 clicks', batch, heavyRounds);
    }
    const toggles = (await desktop.run('cat', `${desktop.home}/Form.report`)).match(/^checked=/gm);
    expect(toggles).toHaveLength(110 * heavyRounds);
  });

  test.for([1_000, 10_000])('a web table of %i rows', async (length) => {
    const app = await work(desktop.launchChromium(await invoices(desktop, length), { title: 'Invoices' }));
    await untilRowsLoaded(app, length);
    const label = (what: string) => `Web table of 1,000 or 10,000 rows: ${what}`;
    await measure(label('read'), () => app.read());
    let found = { text: '' };
    await measure(
      label('find a far row'),
      async () => (found = await app.read({ query: `Customer ${length - 5} Ltd` })),
      1,
    );
    await measure(
      label('click in it'),
      () => app.ok('click', { element_index: indexOf(found, 'button "Pay"') }),
      1,
    );
    await expect.poll(() => desktop.title(app)).toContain(`Paid ${length - 5}`);
  });

  test.for([1_000, 10_000])('a Qt table of %i rows', async (length) => {
    const app = await work(desktop.launchFixture('accessibility/qt.py', ['5', 'Form', String(length)]));
    await app.until({ text: 'Row 1' });
    const label = (what: string) => `Qt table of 1,000 or 10,000 rows: ${what}`;
    await measure(label('read'), () => app.read());
    const find = async () => [
      expect((await app.read({ query: `Row ${length}` })).text).toContain(`${length * 3} kg`),
    ];
    await measure(label('find a far row'), find, 1);
  });
});

describe.each([
  { width: 1280, height: 720 },
  { width: 3840, height: 2160 },
])('a display of $width by $height', (size) => {
  const { desktop, work } = useRig(size);

  test('images', async () => {
    const args = ['--window-position=0,0', `--window-size=${size.width - 20},${size.height - 20}`];
    const app = await work(desktop.launchChromium(await invoices(desktop, 300), { title: 'Invoices', args }));
    await app.until({ text: 'Customer 1 Ltd', stable: true });
    await app.ok('screenshot');
    const label = (what: string) => `720p or 4K display: image of ${what}`;
    await measure(label('a window that fills it'), () => app.ok('screenshot'));
    await measure(label('a region, 400 by 300'), () =>
      app.ok('screenshot', { region: [20, 100, 400, 300], space: 'desktop' }),
    );
    await measure(label('the display'), () => app.client.ok('screenshot', { display: 1 }));
  });
});

afterAll(() => {
  const lines = [...rows].map(([label, [usual = NaN, large = NaN]]) => [
    label,
    usual,
    large,
    times(large / usual),
  ]);
  printTable('Growth (ms)', ['Work', 'Usual', 'Large', 'Growth'], lines);
});
