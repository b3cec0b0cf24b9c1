import { app, Menu, Tray } from 'electron';
import type { Controls } from './controls.ts';
import { assetFile } from './files.ts';
import type { Pane } from './shared/messages.ts';
import { type Mood, moodOf, moodTitles } from './shared/wording.ts';
import { trayMenu } from './tray-menu.ts';

/** macOS tints an image whose name ends in "Template". Linux panels do not, and most are dark. */
function iconFile(mood: Mood): string {
  return assetFile(`tray/${mood}${process.platform === 'darwin' ? 'Template' : ''}.png`);
}

export function showTray(controls: Controls, openPanel: (pane?: Pane) => void): void {
  const tray = new Tray(iconFile(moodOf(controls.state)));
  const actions = { run: controls.run.bind(controls), openPanel, quit: () => app.quit() };
  let shownMood: Mood | undefined;
  let shownMenu = '';

  function update(): void {
    const { state } = controls;
    const mood = moodOf(state);
    if (mood !== shownMood) {
      shownMood = mood;
      tray.setImage(iconFile(mood));
      tray.setToolTip(`Offhand: ${moodTitles[mood]}`);
    }
    const template = trayMenu(state, actions);
    // Two questions can read alike, and an item must answer the one that waits now.
    const menu = JSON.stringify([template, state.questions]);
    if (menu === shownMenu) return;
    shownMenu = menu;
    tray.setContextMenu(Menu.buildFromTemplate(template));
  }

  controls.changed.subscribe(update);
  update();
}
