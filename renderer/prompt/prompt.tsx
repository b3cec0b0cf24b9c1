import { type ReactNode, useEffect, useState } from 'react';
import type { PromptMessage, PromptRequest } from '../../main/app/shared/messages.ts';
import { answerNames, count, plainName } from '../../main/app/shared/wording.ts';
import { Icon } from '../shared/icon.tsx';
import { Logo } from '../shared/logo.tsx';

/** The prompt may appear under a click that was meant for something else, or for the question before. */
const armingMs = 600;

type Props = PromptMessage & { send: (request: PromptRequest) => void };

export function Prompt({ question: { id, client, subject }, othersWaiting, send }: Props): ReactNode {
  const [armed, setArmed] = useState(false);
  useEffect(() => {
    const timer = setTimeout(() => setArmed(true), armingMs);
    return () => clearTimeout(timer);
  }, []);
  const fit = (element: HTMLElement | null): void => {
    if (element) send({ type: 'fit', height: element.offsetHeight });
  };

  return (
    <main ref={fit} className="prompt" role="alertdialog" aria-labelledby="question" aria-describedby="about">
      <header>
        <Logo />
        <div>
          <h1 id="question">
            Allow “<bdi>{plainName(client, 32)}</bdi>” to use “<bdi>{plainName(subject.label, 120)}</bdi>”?
          </h1>
          <p id="about" className="secondary">
            The agent will be able to see and operate it.
          </p>
        </div>
      </header>
      {subject.warning && (
        <p className="callout">
          <Icon name="warning" />
          {subject.warning}
        </p>
      )}
      <div className="answers">
        {answerNames.map(([answer, label]) => (
          <button
            key={answer}
            className={answer === 'connection' ? 'button primary' : 'button'}
            disabled={!armed}
            onClick={() => send({ type: 'answer', id, answer })}
          >
            {label}
          </button>
        ))}
      </div>
      {othersWaiting > 0 && <footer className="secondary">{count(othersWaiting, 'more request')}</footer>}
    </main>
  );
}
