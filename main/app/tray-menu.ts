import type { MenuItemConstructorOptions as Item } from 'electron';
import { type RiskPath, riskPaths } from '../safety/risk-paths.ts';
import type { AppState, Command, Pane, Question } from './shared/messages.ts';
import { answerNames, connectedText, levelsOf, plainName, riskPathOrder } from './shared/wording.ts';

export interface TrayActions {
  run(command: Command): void;
  openPanel(pane?: Pane): void;
  quit(): void;
}

const separator: Item = { type: 'separator' };
const clientsListed = 6;

/** A menu takes a lone ampersand for a shortcut's mark. */
function literal(text: string): string {
  return text.replaceAll('&', '&&');
}

function caption(text: string): Item {
  return { label: literal(text), enabled: false };
}

/** Menus do not wrap their text. */
function paragraph(text: string): Item[] {
  return (text.match(/\S.{0,44}(?=\s|$)/g) ?? []).map(caption);
}

function statusItems(state: AppState, actions: TrayActions): Item[] {
  const fix = (label: string, pane: Pane): Item => ({ label, click: () => actions.openPanel(pane) });
  return [
    caption(state.stopped ? 'Stopped: every call is refused' : connectedText(state)),
    ...state.clients.slice(0, clientsListed).map(({ name }) => caption(`    “${plainName(name)}”`)),
    ...(state.recording ? [caption('A recording is on')] : []),
    ...state.permissions
      .filter(({ granted }) => !granted)
      .map(({ name }) => fix(`Grant ${name} Permission…`, 'setup')),
    ...(state.problems.length > 0 ? [fix('Something Needs Attention…', 'settings')] : []),
  ];
}

/** The prompt takes no focus, so this is how a keyboard answers it. */
function questionItem({ id, client, subject }: Question, actions: TrayActions): Item {
  return {
    label: literal(`“${plainName(client, 24)}” Wants to Use “${plainName(subject.label)}”`),
    submenu: [
      ...(subject.warning ? [...paragraph(subject.warning), separator] : []),
      ...answerNames.map(([answer, label]) => ({
        label,
        click: () => actions.run({ type: 'answer', id, answer }),
      })),
    ],
  };
}

function riskPathItem(path: RiskPath, { settings, locked }: AppState, actions: TrayActions): Item {
  const variable = locked[path];
  const levels = levelsOf(path);
  const current = levels.find(([level]) => level === settings[path])?.[1];
  return {
    label: `${riskPaths[path].menuItem}: ${current}${variable ? ' (Locked)' : ''}`,
    submenu: [
      ...levels.map(([level, label]): Item => ({
        label,
        type: 'radio',
        checked: level === settings[path],
        enabled: !variable,
        click: () => actions.run({ type: 'set', patch: { [path]: level } }),
      })),
      separator,
      ...paragraph(riskPaths[path].cost),
      ...(variable ? [separator, caption(`Set by ${variable}`)] : []),
    ],
  };
}

/** It says nothing of single calls: a menu that is rebuilt under the pointer would make Stop hard to hit. */
export function trayMenu(state: AppState, actions: TrayActions): Item[] {
  const { stopped, settings, locked, launchAtLogin, questions } = state;
  const item = (label: string, command: Command): Item => ({ label, click: () => actions.run(command) });
  return [
    stopped ? item('Resume Agents', { type: 'resume' }) : item('Stop All Agents', { type: 'stop' }),
    separator,
    ...statusItems(state, actions),
    ...questions.map((question) => questionItem(question, actions)),
    separator,
    ...riskPathOrder.map((path) => riskPathItem(path, state, actions)),
    separator,
    {
      ...item(`Software Cursor${locked.cursor ? ' (Locked)' : ''}`, {
        type: 'set',
        patch: { cursor: !settings.cursor },
      }),
      type: 'checkbox',
      checked: settings.cursor,
      enabled: !locked.cursor,
    },
    { ...item('Hide Cursor', { type: 'hideCursor' }), enabled: settings.cursor },
    {
      ...item('Launch at Login', { type: 'launchAtLogin', on: !launchAtLogin }),
      type: 'checkbox',
      checked: launchAtLogin,
    },
    separator,
    { label: 'Open Offhand…', click: () => actions.openPanel() },
    { label: 'Quit Offhand', click: () => actions.quit() },
  ];
}
