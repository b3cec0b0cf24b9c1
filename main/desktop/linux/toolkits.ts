import { Gesture, type Traits } from '../input.ts';
import { processFile } from './processes.ts';

const everything = Gesture.options;
const allButWheel = everything.filter((gesture) => gesture !== 'wheel');

interface Toolkit extends Omit<Traits, 'skyClick' | 'postedShortcuts'> {
  /** Matches a file that its processes have mapped. */
  file: RegExp;
}

/** In order: browsers and Qt load GTK too, for its theme. */
const toolkits: Toolkit[] = [
  {
    toolkit: 'Chromium',
    file: /\/(resources\.pak|v8_context_snapshot\.bin)\b/,
    posted: everything,
    textWrites: false,
    quietFocus: true,
  },
  { toolkit: 'Firefox', file: /\/libxul\.so/, posted: everything, textWrites: false, quietFocus: false },
  { toolkit: 'Qt 6', file: /\/libQt6Gui\./, posted: allButWheel, textWrites: true, quietFocus: false },
  { toolkit: 'Qt 5', file: /\/libQt5Gui\./, posted: allButWheel, textWrites: true, quietFocus: false },
  {
    toolkit: 'LibreOffice',
    file: /\/libvclplug_gtk3lo\./,
    posted: everything,
    textWrites: false,
    quietFocus: false,
  },
  { toolkit: 'GTK 4', file: /\/libgtk-4\./, posted: [], textWrites: true, quietFocus: false },
  { toolkit: 'GTK 3', file: /\/libgtk-3\./, posted: everything, textWrites: true, quietFocus: false },
  { toolkit: 'xterm', file: /\/xterm\b/, posted: [], textWrites: false, quietFocus: false },
];

const unknown = { toolkit: 'an unknown toolkit', posted: everything, textWrites: true, quietFocus: false };

/** Judged by the process's libraries, which works with accessibility off too. */
export function traitsOf(pid: number): Traits {
  const files = processFile(pid, 'maps');
  const { toolkit, posted, textWrites, quietFocus } =
    toolkits.find(({ file }) => file.test(files)) ?? unknown;
  return {
    toolkit,
    posted,
    textWrites,
    quietFocus,
    skyClick: false,
    postedShortcuts: posted.includes('keys'),
  };
}
