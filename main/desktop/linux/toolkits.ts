import { RecentMap } from '../../base/recent-map.ts';
import { Gesture, type Traits } from '../input.ts';
import { processFile, status } from '../processes.ts';

export interface Toolkit extends Pick<
  Traits,
  'textWrites' | 'quietFocus' | 'notchLength' | 'notchRows' | 'clicksMenus' | 'geometryLagMs'
> {
  name: string;
  /** What it takes as events that are sent to it. */
  sent: Gesture[];
  /** What it takes only from a real device, such as the spare seat. */
  real: Gesture[];
  /** Whether its menus grab the keyboard. */
  grabs: boolean;
  /** Whether it stops drawing and opening lists while it is fully covered, and wakes with its old picture. */
  dozes?: boolean;
  /** Whether it knows a shortcut's letter by the key's place, as opposed to by its symbol. */
  chordsByPlace?: boolean;
  /** Whether it holds letters back while more keys wait, but takes a character beyond U+FFFF at once. */
  emojiOvertake?: boolean;
  /** Whether it can lose such a character when it takes up a change of focus at the same time. */
  focusDropsEmoji?: boolean;
  /** How soon after the last notch it has sent itself one more wheel event, which closes any open list. */
  wheelEndsMs?: number;
  /** Whether it takes up a focus only once idle, and asks for the real one at a press that comes sooner. */
  defersFocus?: boolean;
}

const allBut = (...left: Gesture[]): Gesture[] =>
  Gesture.options.filter((gesture) => !left.includes(gesture));

const plain = { sent: allBut(), real: [], grabs: false, textWrites: false, quietFocus: false };
const gtk = { ...plain, grabs: true, textWrites: true };
const qt: Omit<Toolkit, 'name'> = {
  ...plain,
  sent: allBut('wheel'),
  real: ['wheel'],
  notchRows: 3,
  clicksMenus: true,
  defersFocus: true,
  quietFocus: true,
  grabs: true,
  textWrites: true,
};

/** Each with a file that its processes have mapped. The order matters: browsers and Qt load GTK too. */
const toolkits: [RegExp, Toolkit][] = [
  [
    /\/(resources\.pak|v8_context_snapshot\.bin)$/m,
    {
      ...plain,
      name: 'Chromium',
      quietFocus: true,
      dozes: true,
      chordsByPlace: true,
      notchLength: 120,
      geometryLagMs: 600,
      wheelEndsMs: 550,
    },
  ],
  [/\/libxul\.so/, { ...plain, name: 'Firefox', quietFocus: true, focusDropsEmoji: true }],
  [/\/libQt6Gui\./, { ...qt, name: 'Qt 6' }],
  [/\/libQt5Gui\./, { ...qt, name: 'Qt 5' }],
  [
    /\/libvclplug_gtk3lo\./,
    {
      ...gtk,
      name: 'LibreOffice',
      textWrites: false,
      notchRows: 3,
      emojiOvertake: true,
      focusDropsEmoji: true,
    },
  ],
  // The spare seat cannot stay over a covered window, so nothing hovers.
  [/\/libgtk-4\./, { ...gtk, name: 'GTK 4', sent: [], real: allBut('move') }],
  [/\/libgtk-3\./, { ...gtk, name: 'GTK 3' }],
  [/\/xterm$/m, { ...plain, name: 'xterm', sent: [] }],
];

/** Judged by the process's libraries, which works with accessibility off too. */
function detect(pid: number): Toolkit {
  const files = processFile(pid, 'maps');
  return (
    toolkits.find(([file]) => file.test(files))?.[1] ?? {
      ...plain,
      name: 'an unknown toolkit',
      textWrites: true,
    }
  );
}

const detected = new RecentMap<string, Toolkit>(100);

export function toolkitOf(pid: number): Toolkit {
  const key = `${pid} ${status(pid).startTime}`;
  const toolkit = detected.get(key) ?? detect(pid);
  detected.set(key, toolkit);
  return toolkit;
}
