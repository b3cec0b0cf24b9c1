import type { ReactNode } from 'react';
import { Icon } from '../../shared/icon.tsx';
import './form.css';

export function FormPane({ title, children }: { title: string; children: ReactNode }): ReactNode {
  return (
    <>
      <header className="toolbar">
        <h1>{title}</h1>
      </header>
      <div className="form">{children}</div>
    </>
  );
}

export function Group({
  title,
  about,
  children,
}: {
  title: string;
  about?: string;
  children: ReactNode;
}): ReactNode {
  return (
    <section className="group" aria-label={title}>
      <h2>{title}</h2>
      {about && <p className="secondary">{about}</p>}
      <ul>{children}</ul>
    </section>
  );
}

export interface RowProps {
  title: string;
  about?: string;
  /** The variable that fixes this setting. */
  lockedBy?: string;
}

export function Row({ title, about, lockedBy, children }: RowProps & { children?: ReactNode }): ReactNode {
  return (
    <li className="row">
      <div>
        <bdi>{title}</bdi>
        {about && <p className="secondary">{about}</p>}
        {lockedBy && (
          <p className="secondary locked">
            <Icon name="lock" size={12} /> Set by {lockedBy}
          </p>
        )}
      </div>
      {children}
    </li>
  );
}

export function SwitchRow({
  on,
  onChange,
  ...row
}: RowProps & { on: boolean; onChange: (on: boolean) => void }): ReactNode {
  return (
    <Row {...row}>
      <button
        className="switch"
        role="switch"
        aria-label={row.title}
        aria-checked={on}
        disabled={Boolean(row.lockedBy)}
        onClick={() => onChange(!on)}
      />
    </Row>
  );
}

interface Choice<T> {
  value: T;
  options: [T, string][];
  onChange: (value: T) => void;
}

export function PopUp<T>({ value, options, onChange, title, lockedBy }: Choice<T> & RowProps): ReactNode {
  return (
    <span className="pop-up">
      <select
        aria-label={title}
        disabled={Boolean(lockedBy)}
        value={options.findIndex(([option]) => option === value)}
        onChange={({ target }) => {
          const chosen = options[target.selectedIndex];
          if (chosen) onChange(chosen[0]);
        }}
      >
        {options.map(([, label], index) => (
          <option key={index} value={index}>
            {label}
          </option>
        ))}
      </select>
      <Icon name="chevrons" size={14} />
    </span>
  );
}

export function PopUpRow<T>(props: Choice<T> & RowProps): ReactNode {
  return (
    <Row {...props}>
      <PopUp {...props} />
    </Row>
  );
}

export function Verdict({ good, children }: { good: boolean; children: ReactNode }): ReactNode {
  return (
    <output className={good ? 'verdict good' : 'verdict'}>
      <Icon name={good ? 'done' : 'warning'} />
      {children}
    </output>
  );
}
