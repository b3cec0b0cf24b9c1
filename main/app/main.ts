// Electron leaves the display alone until this module has finished, top-level awaits included. So a command
// that is awaited here to its end runs as it would in Node: with no display, no window and no Dock icon.
import { hasDisplay } from '../base/display.ts';
import { testWindowCommand } from '../base/self-test.ts';
import { appCommand, clientCommand, commandWords } from './own-command.ts';

/** Resolves only if the command turns out to need the display. Otherwise the process ends with it. */
async function runCommand(words: string[]): Promise<void> {
  const { runCli } = await import('../cli/program.ts');
  const { debugCursor } = await import('./debug-cursor.ts');
  return new Promise((releaseDisplay) => {
    const drawCursor: typeof debugCursor = (options) => {
      releaseDisplay();
      return debugCursor(options);
    };
    const options = {
      self: clientCommand(),
      app: appCommand(),
      debugCursor: hasDisplay(process.env) ? drawCursor : undefined,
    };
    void runCli(words, options).then((code) => process.exit(code));
  });
}

// Electron's own handler would open an alert, take the focus and carry on.
process.on('uncaughtException', (error) => {
  console.error(error);
  process.exit(1);
});

const words = commandWords();
if (words.length === 0 && hasDisplay(process.env)) (await import('./menu-bar-app.ts')).startMenuBarApp();
else if (words[0] === testWindowCommand) (await import('./test-window.ts')).showTestWindow();
else await runCommand(words.length > 0 ? words : ['serve']);
