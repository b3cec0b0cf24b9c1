import type { InstalledApp } from '../desktop/scene.ts';

const passwordManagers =
  /1password|onepassword|bitwarden|dashlane|lastpass|nordpass|proton[ .-]?pass|keepass|enpass|keeper ?(security|password)|roboform|strongbox|macpass|kwallet|seahorse|org\.gnome\.world\.secrets|^com\.apple\.(passwords|keychainaccess)/;
const systemSecurity =
  /^com\.apple\.(securityagent|systempreferences|settings\.|loginwindow|localauthentication|coreservices\.uiagent|usernotificationcenter|accessibility\.universalaccessauthwarn)|polkit|policykit|^pinentry|gcr-prompter|askpass|screensaver|screenlocker|^gnome-control-center$|^org\.gnome\.settings$/;
const offhand = /^(.+\.)?offhand(\.app)?$/;

const terminals =
  /terminal|iterm|xterm|rxvt|konsole|alacritty|kitty|wezterm|ghostty|^dev\.warp|tilix|terminator|ptyxis|^org\.gnome\.console$/;
const agentClients =
  /claude|codex|chatgpt|gemini|windsurf|zcode|vscode|^(cursor|code|zed|visual studio code)$/;

function isOneOf(kind: RegExp, app: InstalledApp): boolean {
  return [app.id, app.name, ...app.aliases].some((name) => kind.test(name.toLowerCase()));
}

/** Why no setting opens this app to agents, if none does. */
export function whyOffLimits(app: InstalledApp & { pid?: number }): string | undefined {
  if (app.pid === process.pid || isOneOf(offhand, app)) return "Offhand's own windows";
  if (isOneOf(passwordManagers, app)) return 'password managers';
  if (isOneOf(systemSecurity, app)) return 'system authentication and privacy settings';
  return undefined;
}

export function isTerminal(app: InstalledApp): boolean {
  return isOneOf(terminals, app);
}

/** What the person should weigh before approving this app. */
export function warningFor(app: InstalledApp): string | undefined {
  if (isTerminal(app)) return 'This is a terminal. An agent that types here can run any command as you.';
  if (isOneOf(agentClients, app))
    return 'This app runs agents. An agent here could approve its own requests.';
  return undefined;
}
