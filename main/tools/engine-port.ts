import { z } from 'zod';
import type { Source } from '../base/emitter.ts';
import type { Receipt } from '../base/receipt.ts';
import type { Witness } from '../base/self-test.ts';

export type Profile = 'offhand' | 'zcode';

/** A tool as `tools/list` gives it. */
export interface ToolListing {
  name: string;
  description: string;
  inputSchema: { type: 'object'; [keyword: string]: unknown };
  annotations?: { readOnlyHint: boolean };
}

/** What a client must carry over a restart of the host: no index is reused, and its stop still holds. */
export const Resume = z.object({ next: z.int().min(1).max(1e15), stopped: z.boolean() });
export type Resume = z.infer<typeof Resume>;

export interface ToolResult {
  content: ({ type: 'text'; text: string } | { type: 'image'; data: string; mimeType: string })[];
  isError: boolean;
  _meta: { 'offhand/receipt': Receipt; 'offhand/resume': Resume; [key: string]: unknown };
}

export interface CallRequest {
  name: string;
  args: unknown;
  /** The request's `_meta`, where a subagent's calls are marked. */
  meta?: Record<string, unknown>;
  signal: AbortSignal;
  progress(message: string): void;
}

/** One client's side of the engine. */
export interface Client {
  /** Never rejects: whatever goes wrong is a result with a receipt. */
  call(request: CallRequest): Promise<ToolResult>;
  endTurn(): void;
  /** Cancels its calls and gives up everything that it holds. */
  close(): Promise<void>;
}

/** A client that may use the window that was opened for it. */
export interface SelfTest extends Client {
  window: { pid: number; witness(): Promise<Witness> };
}

export interface ConnectOptions {
  profile: Profile;
  name: string;
  resume?: Resume;
  /** For a client that outlives its connections: whether it has one now. */
  isConnected?: () => boolean;
  /** Given by the host alone, never by what arrives on a socket. */
  isTestWindow?: (pid: number) => boolean;
}

/** Everything behind the socket, as `mcp/` sees it. */
export interface Engine {
  instructions(profile: Profile): string;
  tools(profile: Profile): ToolListing[];
  readonly toolsChanged: Source<void>;
  connect(options: ConnectOptions): Client;
  /** The person's stop, as `offhand stop` asks for it. Nothing here undoes it. */
  stop(): void;
  /** Ends every client's turn, as `offhand turn-ended` asks for it. */
  endTurns(): void;
}
