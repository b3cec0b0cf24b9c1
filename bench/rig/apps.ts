import { mkdir, mkdtemp, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { vi } from 'vitest';
import { fixture, type TestApp, type TestDesktop } from '../../test/support/desktop.ts';
import { launchFirefox } from '../../test/support/firefox.ts';
import { withoutTips } from '../../test/support/office.ts';
import type { Worked } from './rig.ts';

export async function fileWith(desktop: TestDesktop, name: string, content: string) {
  const file = join(await mkdtemp(join(desktop.home, 'file-')), name);
  await writeFile(file, content);
  return file;
}

export async function launchOffice(desktop: TestDesktop, file: string, filter: string) {
  await withoutTips(desktop.home);
  const args = ['--norestore', '--nologo', `--infilter=${filter}`, file];
  return desktop.launch('soffice', args, { title: /\.(csv|txt) - LibreOffice/ });
}

/** The table of invoices, in which a paid row also says so. */
export async function invoices(desktop: TestDesktop, rows: number) {
  const marking = `<script>addEventListener('click', ({ target }) => target.value && (target.textContent = 'Paid'))</script>`;
  const html = (await readFile(fixture('pages/table.html'), 'utf8')) + marking;
  return `${pathToFileURL(await fileWith(desktop, 'invoices.html', html)).href}?rows=${rows}`;
}

export async function untilRowsLoaded({ call }: Worked, rows: number) {
  const read = async () => (await call('get_app_state', { include_screenshot: false })).text;
  await vi.waitUntil(async () => (await read()).includes(`of ${rows + 1}`), {
    timeout: 60_000,
    interval: 500,
  });
}

export interface Subject {
  name: string;
  /** Offhand was profiled on it. */
  isTuned?: boolean;
  launch(desktop: TestDesktop): Promise<TestApp>;
  /** Texts that are in view once it has loaded, beyond the controls that the peer lists. */
  shows: string[];
  /** What the peer lists as in view, though it is not on screen in those words. */
  unseen?: RegExp;
  click?: {
    /** The control's line in Offhand's answer, and its role and label in the peer's. */
    line: RegExp;
    element: RegExp;
    /** What differs after each click: the window's title, or these elements as the peer reads them. */
    witness: 'title' | RegExp;
  };
}

const bold = { line: /button "Bold"/, element: /button Bold$/, witness: /button Bold$/ };
const pay = { line: /button "Pay"/, element: /button Pay$/, witness: 'title' } as const;
const firstInvoices = ['Invoices', 'Customer 1 Ltd', 'Customer 15 Ltd', '105.00'];
const letter = 'Dear Sam,\nThe parcel left on Monday.\nIt should reach you by Friday.\n';

export const subjects: Subject[] = [
  {
    name: 'galculator',
    isTuned: true,
    launch: (desktop) => desktop.launch('galculator'),
    shows: ['MR', 'M+'],
    click: { line: /button "7"/, element: /button 7$/, witness: /^text / },
  },
  {
    name: 'FeatherPad',
    isTuned: true,
    launch: async (desktop) =>
      desktop.launch('featherpad', ['--standalone', await fileWith(desktop, 'letter.txt', letter)], {
        title: 'letter.txt',
      }),
    shows: ['letter.txt', 'reach you by Friday'],
    click: { line: /button "New"/, element: /button New$/, witness: /^page tab / },
  },
  {
    name: 'gtk3-widget-factory',
    isTuned: true,
    launch: (desktop) => desktop.launch('gtk3-widget-factory'),
    shows: ['Lorem ipsum', 'Andrea', 'Redenbacher'],
    click: {
      line: /checkbox "checkbutton"(?!.*(disabled|mixed))/,
      element: /check box checkbutton$/,
      witness: /^check box /,
    },
  },
  {
    name: 'LibreOffice Calc',
    isTuned: true,
    async launch(desktop) {
      const rows = Array.from({ length: 10 }, (_, row) => `Item ${row + 1},${row * 7 + 3}\n`);
      return launchOffice(desktop, await fileWith(desktop, 'stock.csv', rows.join('')), 'CSV:44,34,76');
    },
    shows: ['Item 2', 'Item 10', '66'],
    click: bold,
  },
  {
    name: 'Chromium, 300 rows',
    isTuned: true,
    launch: async (desktop) => desktop.launchChromium(await invoices(desktop, 300), { title: 'Invoices' }),
    shows: firstInvoices,
    click: pay,
  },
  {
    name: 'Firefox ESR, 300 rows',
    launch: async (desktop) => launchFirefox(desktop, await invoices(desktop, 300), 'Invoices'),
    shows: firstInvoices,
    unseen: /^menu /,
    click: pay,
  },
  {
    name: 'LibreOffice Writer',
    launch: async (desktop) =>
      launchOffice(desktop, await fileWith(desktop, 'letter.txt', letter), 'Text (encoded):UTF8'),
    shows: ['Dear Sam', 'reach you by Friday'],
    click: bold,
  },
  {
    name: 'PCManFM',
    async launch(desktop) {
      const folder = join(desktop.home, ...Array.from({ length: 24 }, (_, depth) => `${depth}`));
      await mkdir(folder, { recursive: true });
      for (let number = 1; number <= 12; number++) await writeFile(join(folder, `note ${number}.txt`), '');
      return desktop.launch('pcmanfm', [folder]);
    },
    shows: ['note 1.txt', 'note 12.txt'],
    click: { line: /button ".*[Pp]arent/, element: /button .*[Pp]arent/, witness: 'title' },
  },
  {
    name: 'A Qt 6 form',
    launch: (desktop) => desktop.launchFixture('accessibility/qt.py', ['6', 'Form']),
    shows: ['Row 1', '15 kg'],
    unseen: /^list item (Green|Blue)$/,
    click: { line: /checkbox "Subscribe"/, element: /check box Subscribe$/, witness: /^check box / },
  },
  {
    name: 'gtk4-widget-factory',
    launch: (desktop) => desktop.launch('gtk4-widget-factory'),
    shows: ['Lorem ipsum'],
    unseen: / (Gtk[A-Z]\w+|Tab|Page _\d|off-screen: .*)$/,
  },
  { name: 'xterm (no tree)', launch: (desktop) => desktop.launch('xterm'), shows: [] },
];
