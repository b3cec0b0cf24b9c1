import { expect } from 'vitest';
import type { Profile } from '../../main/tools/engine-port.ts';
import type { CallResult, TestClient } from '../support/host.ts';
import { nameField, onCanvas, pressButton } from '../support/subject.ts';

/**
 * What a call reaches for. `app`: the window that it is aimed at. `display`: the whole screen.
 * `ability`: something that needs an approval of its own. `own`: only what the connection has.
 * `control`: nothing, so it answers even after a stop.
 */
export type Reach = 'app' | 'display' | 'ability' | 'own' | 'control';
export type Row = [tool: string, reach: Reach, args: object];

/** What a client has learned of a window. The defaults stand in where it was never allowed to look. */
export interface Aim {
  pid: number;
  id: number;
  state_id?: string;
  frame_id?: string;
  index?: number;
}

function offhandRows({ pid, id, state_id }: Aim): Row[] {
  const window = { app: String(pid), window_id: id };
  const inWindow = (tool: string, args: object = {}): Row => [tool, 'app', { ...window, ...args }];
  const steps: Row[] = [
    ['list_apps', 'own', {}],
    ['open_app', 'ability', { path: '/bin/true', timeout_ms: 0 }],
    inWindow('get_app_state'),
    inWindow('get_app_state', { query: 'e', state_id }),
    inWindow('read_text'),
    inWindow('read_text', { selection: true }),
    inWindow('read_text', { ocr: true }),
    inWindow('wait_for', { ...pressButton, timeout_ms: 0 }),
    inWindow('screenshot', { annotate: true }),
    ['screenshot', 'display', {}],
    inWindow('watch', { seconds: 1 }),
    ['watch', 'display', { display: 1, seconds: 1 }],
    inWindow('viewport', { name: 'part', region: [0, 0, 50, 50] }),
    inWindow('record', { action: 'sequence', seconds: 0.1 }),
    inWindow('click', pressButton),
    inWindow('scroll', { ...onCanvas, direction: 'down' }),
    inWindow('drag', { from_x: 100, from_y: 900, to_x: 900, to_y: 900, space: 'norm', duration_ms: 0 }),
    inWindow('hover', { ...onCanvas, dwell_ms: 0 }),
    inWindow('type_text', { ...nameField, text: 'typed' }),
    inWindow('press_key', { key: 'F2' }),
    inWindow('select_text', { ...nameField, text: 'typed' }),
    inWindow('set_value', { ...nameField, value: 'set' }),
    inWindow('perform_secondary_action', { ...pressButton, action: 'press' }),
    inWindow('select_menu', { path: ['File', 'Pick'] }),
    inWindow('timeline', { events: [{ at_ms: 0, type: 'key_down', key: 'F2' }] }),
    inWindow('window', { action: 'move', x: 30, y: 60 }),
    inWindow('browser', { action: 'attach' }),
    ['browser', 'own', { action: 'tabs' }],
    ['clipboard', 'ability', { action: 'read' }],
    ['clipboard', 'ability', { action: 'write', text: 'written' }],
    ['files', 'own', { action: 'list' }],
    ['sandbox', 'own', { action: 'list' }],
  ];
  const batched = steps.map(([tool, reach, args]): Row => [
    'batch',
    reach,
    { steps: [{ tool, args, label: tool }] },
  ]);
  return [
    ...steps,
    ...batched,
    ['end_turn', 'control', {}],
    ['diagnose', 'control', {}],
    ['stop', 'control', {}],
  ];
}

function zcodeRows({ pid, id, state_id = 's1', frame_id = 'f1', index = 1 }: Aim): Row[] {
  const app_ref = { pid, window_id: id };
  const target = { type: 'element', state_id, index };
  const pixel = { type: 'coordinate', x: 200, y: 280, frame_id };
  const clicks = ['left_click', 'double_click', 'triple_click', 'right_click', 'middle_click'];
  return [
    ['list_apps', 'own', {}],
    ['open_application', 'app', { app: { pid } }],
    ['list_windows', 'app', { app_ref }],
    ['zoom', 'app', { target }],
    ...clicks.map((tool): Row => [tool, 'app', { target: pixel }]),
    ['scroll', 'app', { target: pixel, scroll_direction: 'down', scroll_amount: 1 }],
    ['left_click_drag', 'app', { from_target: pixel, to: { ...pixel, x: 300 } }],
    ['mouse_move', 'app', { coordinate: pixel }],
    ['left_mouse_down', 'app', { target: pixel }],
    ['left_mouse_up', 'own', {}],
    ['type', 'app', { target, text: 'typed' }],
    ['set_value', 'app', { target, value: 'set' }],
    ['select_text', 'app', { target }],
    ['perform_action', 'app', { target, action: 'confirm' }],
    ['type', 'app', { app_ref, text: 'typed' }],
    ['key', 'app', { app_ref, text: 'F2' }],
    ['hold_key', 'app', { app_ref, text: 'F2', duration: 0.01 }],
    ['get_app_state', 'app', { app_ref, detail: 'full', include_screenshot: true }],
    ['screenshot', 'display', {}],
    ['list_displays', 'display', {}],
    ['switch_display', 'display', { index: 1 }],
    ['cursor_position', 'display', {}],
    ['wait', 'own', { duration: 0 }],
    ['read_clipboard', 'ability', {}],
    ['write_clipboard', 'ability', { text: 'written' }],
    ['request_access', 'control', {}],
    ['stop_computer_control', 'control', {}],
  ];
}

export const profiles = ['offhand', 'zcode'] as const;

export function rowsFor(profile: Profile, aim: Aim) {
  return (profile === 'zcode' ? zcodeRows : offhandRows)(aim);
}

/** Reads the window, so that the calls can name its real state, frame and text field. */
export async function learn(client: TestClient, profile: Profile, { pid, id }: Aim): Promise<Aim> {
  const args = profile === 'zcode' ? { app_ref: { pid } } : { app: String(pid) };
  const { receipt, text } = await client.ok('get_app_state', { ...args, include_screenshot: true });
  const index = Number(/"index":(\d+),"kind":"textbox"/.exec(text)?.[1]);
  return { pid, id, state_id: receipt.state_id, frame_id: receipt.frame_id, index };
}

export type Answered = CallResult & { tool: string; reach: Reach; label: string };

export async function callRow(client: TestClient, [tool, reach, args]: Row): Promise<Answered> {
  return { ...(await client.call(tool, args)), tool, reach, label: `${tool} ${JSON.stringify(args)}` };
}

/** Calls every tool that the host lists. A tool without a row here fails the test. */
export async function callEveryTool(client: TestClient, profile: Profile, aim: Aim, reaches?: Reach[]) {
  const rows = rowsFor(profile, aim);
  const { tools } = await client.sdk.listTools();
  expect(new Set(rows.map(([tool]) => tool))).toEqual(new Set(tools.map(({ name }) => name)));

  const results: Answered[] = [];
  for (const row of rows) if (reaches?.includes(row[1]) ?? true) results.push(await callRow(client, row));
  return results;
}

/** The calls that were not refused with this code, and what they got instead. */
export function notRefused(results: Answered[], code: string) {
  return results
    .filter(
      ({ receipt, images, isError }) =>
        receipt.outcome !== 'refused' || receipt.code !== code || !isError || images.length > 0,
    )
    .map(({ label, text }) => `${label}: ${text}`);
}
