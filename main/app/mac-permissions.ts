import { createRequire } from 'node:module';
import { shell, systemPreferences } from 'electron';
import type { PermissionSystem } from './permissions.ts';
import type { PermissionId } from './shared/messages.ts';

/** What we use of node-mac-permissions. npm installs it, and its types, on macOS only. */
interface Addon {
  getAuthStatus(type: PermissionId): string;
  askForScreenCaptureAccess(): void;
}

const settingsPanes: Record<PermissionId, string> = {
  accessibility: 'Privacy_Accessibility',
  screen: 'Privacy_ScreenCapture',
};

export function macPermissions(): PermissionSystem {
  const addon: Addon = createRequire(import.meta.url)('node-mac-permissions');
  return {
    isGranted: (id) => addon.getAuthStatus(id) === 'authorized',
    prompt(id) {
      // The addon's own request for Accessibility only opens System Settings.
      if (id === 'accessibility') systemPreferences.isTrustedAccessibilityClient(true);
      else addon.askForScreenCaptureAccess();
    },
    openSettings(id) {
      void shell.openExternal(`x-apple.systempreferences:com.apple.preference.security?${settingsPanes[id]}`);
    },
  };
}
