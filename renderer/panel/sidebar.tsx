import type { ReactNode } from 'react';
import type { AppState, Pane } from '../../main/app/shared/messages.ts';
import { connectedText, moodOf, moodTitles, plainName } from '../../main/app/shared/wording.ts';
import { Icon } from '../shared/icon.tsx';
import { Logo } from '../shared/logo.tsx';
import { shortTime } from './format.ts';
import { send, usePanel } from './store.ts';
import './sidebar.css';

const paneTitles: [Pane, string][] = [
  ['activity', 'Activity'],
  ['safety', 'Safety'],
  ['settings', 'Settings'],
  ['setup', 'Set Up'],
];

function KillSwitch({ state }: { state: AppState }): ReactNode {
  const mood = moodOf(state);
  return (
    <section className="kill-switch" aria-label="Status">
      <header>
        <Logo mood={mood} />
        <div>
          <strong>Offhand</strong>
          <output className={`mood secondary ${mood}`}>{moodTitles[mood]}</output>
        </div>
      </header>
      {/* Two buttons and a check of the click count, so that a repeated Stop never resumes. */}
      {state.stopped ? (
        <button
          key="resume"
          className="button primary"
          onClick={({ detail }) => detail < 2 && send({ type: 'resume' })}
        >
          Resume Agents
        </button>
      ) : (
        <button key="stop" className="button destructive" onClick={() => send({ type: 'stop' })}>
          Stop All Agents
        </button>
      )}
      <p className="secondary">
        {state.stopped ? (
          'Every call is refused.'
        ) : (
          <>
            or press <kbd>esc</kbd> three times
          </>
        )}
      </p>
    </section>
  );
}

export function Sidebar({ state }: { state: AppState }): ReactNode {
  const current = usePanel((store) => store.pane);
  const needsAttention: Partial<Record<Pane, boolean>> = {
    settings: state.problems.length > 0,
    setup: state.permissions.some(({ granted }) => !granted),
  };
  return (
    <aside className="sidebar">
      <KillSwitch state={state} />
      <nav aria-label="Sections">
        {paneTitles.map(([pane, title]) => (
          <button
            key={pane}
            aria-current={pane === current && 'page'}
            onClick={() => usePanel.setState({ pane })}
          >
            <Icon name={pane} />
            {title}
            {needsAttention[pane] && (
              <span className="badge" title="Needs attention">
                !
              </span>
            )}
          </button>
        ))}
      </nav>
      <section className="clients" aria-label="Connected clients">
        <h2>{connectedText(state)}</h2>
        <ul>
          {state.clients.map(({ id, name, since }) => (
            <li key={id}>
              <bdi className="ellipsis">{plainName(name)}</bdi>
              <time className="secondary" dateTime={since} title="Connected since">
                {shortTime(since)}
              </time>
            </li>
          ))}
        </ul>
      </section>
    </aside>
  );
}
