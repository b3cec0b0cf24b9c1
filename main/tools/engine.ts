import { cursorGuideOf } from '../act/pipeline/cursor-guide.ts';
import { Emitter, type Source } from '../base/emitter.ts';
import { Failure } from '../base/failure.ts';
import type { Desktop } from '../desktop/port.ts';
import type { Host } from '../session/call.ts';
import { createDesk } from '../session/desk.ts';
import { Session } from '../session/session.ts';
import { Vision } from '../vision/vision.ts';
import { answer } from './answer.ts';
import { catalog } from './catalog.ts';
import type { Client, Engine } from './engine-port.ts';
import { humanStop } from './execute.ts';
import { instructions } from './instructions.ts';
import { listingOf } from './listing.ts';
import { isEnabled } from './tool.ts';

export interface EngineOptions extends Pick<
  Host,
  'settings' | 'latch' | 'log' | 'home' | 'cursor' | 'approver'
> {
  desktop: Desktop;
  isPrivate: boolean;
}

export interface EngineStatus {
  clients: { id: number; name: string; since: string; busy: boolean }[];
  working: boolean;
  recording: boolean;
}

/** The engine as the process that hosts it sees it. */
export interface HostEngine extends Engine {
  status(): EngineStatus;
  readonly statusChanged: Source<void>;
  hideCursor(): void;
  close(): Promise<void>;
}

export function createEngine({ desktop, isPrivate, ...shared }: EngineOptions): HostEngine {
  const sessions = new Map<Session, { id: number; isConnected: () => boolean }>();
  const recordings = new Set<object>();
  const [statusChanged, toolsChanged] = [new Emitter(), new Emitter()];
  let connections = 0;

  const host: Host = {
    ...shared,
    desk: createDesk(isPrivate ? 'private' : 'person', desktop),
    vision: new Vision(),
    showRecording() {
      const recording = {};
      recordings.add(recording);
      statusChanged.emit();
      return () => {
        if (recordings.delete(recording)) statusChanged.emit();
      };
    },
  };
  const hideCursor = (): void => cursorGuideOf(host).dismiss();

  let groups = host.settings.current.toolGroups.join();
  const subscriptions = [
    host.latch.changed.subscribe(() => {
      if (host.latch.stopped) for (const session of sessions.keys()) session.halt(humanStop());
    }),
    host.settings.changed.subscribe(() => {
      const { cursor, toolGroups } = host.settings.current;
      if (!cursor) hideCursor();
      if (groups !== toolGroups.join()) toolsChanged.emit();
      groups = toolGroups.join();
    }),
  ];

  async function disconnect(session: Session): Promise<void> {
    session.halt(new Failure('cancelled', 'The connection closed.'));
    if (sessions.delete(session)) statusChanged.emit();
    await session.close();
  }

  return {
    statusChanged,
    toolsChanged,
    hideCursor,
    instructions: (profile) => instructions[profile],
    tools: (profile) => catalog[profile].filter((tool) => isEnabled(host, tool)).map(listingOf),
    stop: () => host.latch.stop(),
    endTurns: () => sessions.forEach((_, session) => session.turnEnded.emit()),

    connect({ profile, name, resume, isConnected = () => true, isTestWindow }): Client {
      const session = new Session(name, resume);
      session.grants.isTestWindow = isTestWindow;
      sessions.set(session, { id: ++connections, isConnected });
      statusChanged.emit();
      return {
        call(request) {
          const result = answer(host, session, profile, request);
          statusChanged.emit();
          return result.finally(() => statusChanged.emit());
        },
        endTurn() {
          session.turnEnded.emit();
          statusChanged.emit();
        },
        close: () => disconnect(session),
      };
    },

    status() {
      // The person should know of a client whose sandbox or browser is still open.
      const listed = [...sessions].filter(([{ desks }, { isConnected }]) => isConnected() || desks.size > 0);
      const clients = listed.map(([{ name, since, running }, { id }]) => ({
        id,
        name,
        since,
        busy: running.size > 0,
      }));
      return { clients, working: clients.some(({ busy }) => busy), recording: recordings.size > 0 };
    },

    async close() {
      for (const unsubscribe of subscriptions) unsubscribe();
      await Promise.all([...sessions.keys()].map(disconnect));
      await host.vision.close();
    },
  };
}
