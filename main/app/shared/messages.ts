// Everything that passes between the main process and a page. Nothing in shared/ needs Node or Electron.
import { z } from 'zod';
import { type ClientId, clientIds } from '../../clients/ids.ts';
import type { Flourish } from '../../cursor/surface.ts';
import type { Check } from '../../desktop/port.ts';
import type { Subject } from '../../safety/approver.ts';
import type { LogEntry } from '../../store/log-entry.ts';
import { Settings } from '../../store/settings-schema.ts';

/** What the preload script gives a page. */
export interface HostLink<Incoming, Outgoing> {
  subscribe(listener: (message: Incoming) => void): void;
  send(message: Outgoing): void;
}

export const PermissionId = z.enum(['accessibility', 'screen']);
export type PermissionId = z.infer<typeof PermissionId>;

export interface Permission {
  id: PermissionId;
  name: string;
  purpose: string;
  required: boolean;
  granted: boolean;
}

export interface Question {
  id: number;
  client: string;
  subject: Subject;
}

/** What the tray and the panel show. */
export interface AppState {
  stopped: boolean;
  working: boolean;
  recording: boolean;
  clients: { id: number; name: string; since: string }[];
  questions: Question[];
  permissions: Permission[];
  settings: Settings;
  /** The variable that fixes a setting. */
  locked: Partial<Record<keyof Settings, string>>;
  launchAtLogin: boolean;
  problems: string[];
}

const AnswerCommand = z.object({
  type: z.literal('answer'),
  id: z.int(),
  answer: z.enum(['always', 'connection', 'deny']),
});
export type AnswerCommand = z.infer<typeof AnswerCommand>;

/** What the person can do from the tray and the panel alike. */
export const Command = z.discriminatedUnion('type', [
  z.object({ type: z.enum(['stop', 'resume', 'hideCursor']) }),
  z.object({ type: z.literal('set'), patch: Settings.omit({ approvals: true }).partial().strict() }),
  z.object({ type: z.literal('revoke'), key: z.string() }),
  z.object({ type: z.literal('launchAtLogin'), on: z.boolean() }),
  z.object({ type: z.literal('grant'), permission: PermissionId }),
  AnswerCommand,
]);
export type Command = z.infer<typeof Command>;

export const LogFilter = z.object({
  show: z.enum(['all', 'actions', 'problems']),
  client: z.string().optional(),
  search: z.string(),
});
export type LogFilter = z.infer<typeof LogFilter>;

export const PanelRequest = z.discriminatedUnion('type', [
  Command,
  z.object({ type: z.literal('install'), client: z.enum(clientIds) }),
  z.object({ type: z.literal('exportLog'), filter: LogFilter }),
  z.object({ type: z.enum(['clearLog', 'copyEntry']) }),
]);
export type PanelRequest = z.infer<typeof PanelRequest>;

export type Pane = 'activity' | 'safety' | 'settings' | 'setup';

export interface ClientSetup {
  id: ClientId;
  name: string;
  /** What its button offers, unless Offhand is in place. */
  offer?: 'Add' | 'Update';
  /** The client seems to be on this computer. */
  detected: boolean;
  detail?: string;
}

export type PanelMessage =
  | { type: 'state'; state: AppState }
  | { type: 'clients'; clients: ClientSetup[] }
  | { type: 'checks'; checks: Check[] }
  | { type: 'pane'; pane: Pane }
  /** Entries are oldest first. History arrives in pieces, each older than the last. */
  | { type: 'history'; entries: LogEntry[]; done: boolean }
  | { type: 'appended'; entries: LogEntry[] }
  | { type: 'cleared' }
  | { type: 'notice'; title: string; text: string };

export interface PromptMessage {
  question: Question;
  othersWaiting: number;
}

export const PromptRequest = z.discriminatedUnion('type', [
  AnswerCommand,
  z.object({ type: z.literal('fit'), height: z.int().min(1).max(1000) }),
]);
export type PromptRequest = z.infer<typeof PromptRequest>;

export type CursorMessage = Flourish | { type: 'look'; faint: boolean; bare: boolean };
