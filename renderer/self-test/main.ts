import type { HostLink } from '../../main/app/shared/messages.ts';
import type { PageReport } from '../../main/base/self-test.ts';
import '../shared/theme.css';
import './self-test.css';

declare const host: HostLink<never, PageReport>;

const field = document.querySelector('input');
const list = document.querySelector('ul');
let presses = 0;

function report(): void {
  host.send({ presses, text: field?.value ?? '', scrolled: (list?.scrollTop ?? 0) > 0 });
}

for (let row = 1; row <= 40; row++)
  list?.append(Object.assign(document.createElement('li'), { textContent: `Row ${row}` }));
document.querySelector('button')?.addEventListener('click', () => {
  presses++;
  report();
});
field?.addEventListener('input', report);
list?.addEventListener('scroll', report);
// Any client can drive this page without approval, so it must be no way to the clipboard.
for (const type of ['paste', 'copy', 'cut', 'dragstart', 'drop'])
  document.addEventListener(type, (event) => event.preventDefault());
report();
