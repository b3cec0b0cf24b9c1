import { openLinuxDesktop } from '../../main/desktop/linux/index.ts';
import { useDesktop } from '../support/desktop.ts';
import { launchKnownWindow } from '../support/known-window.ts';
import { describeDesktopContract } from './desktop-contract.ts';

const desktop = useDesktop();

for (const toolkit of ['GTK 3', 'Qt 5', 'Qt 6'] as const) {
  describeDesktopContract(`Linux (${toolkit})`, async () => {
    const app = await launchKnownWindow(desktop, toolkit);
    await desktop.cover();
    return {
      desktop: await openLinuxDesktop(desktop.env),
      title: app.title,
      witness: app.witness,
      expectUndisturbed: () => desktop.expectUndisturbed(),
      closeWindow: () => app.quit(),
    };
  });
}
