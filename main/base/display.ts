/** Whether there is a desktop for a window to appear on. */
export function hasDisplay(env: NodeJS.ProcessEnv): boolean {
  return process.platform === 'darwin' || Boolean(env.DISPLAY);
}

export function isWayland(env: NodeJS.ProcessEnv): boolean {
  return Boolean(env.WAYLAND_DISPLAY) || env.XDG_SESSION_TYPE === 'wayland';
}

/** Starts the menu-bar app without opening its panel, as a launcher or a login does. */
export const backgroundSwitch = '--background';

/** The app drives X11 and must place its windows there, even in a Wayland session. */
export const displaySwitches = process.platform === 'linux' ? ['--ozone-platform=x11'] : [];
