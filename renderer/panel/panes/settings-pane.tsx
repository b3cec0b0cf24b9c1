import type { ReactNode } from 'react';
import type { AppState } from '../../../main/app/shared/messages.ts';
import { count } from '../../../main/app/shared/wording.ts';
import { type Settings, ToolGroup } from '../../../main/store/settings-schema.ts';
import { Icon } from '../../shared/icon.tsx';
import { FormPane, Group, PopUpRow, type RowProps, SwitchRow } from '../components/form.tsx';
import { changeSettings, send } from '../store.ts';

type KeyFor<Value> = { [Key in keyof Settings]: Settings[Key] extends Value ? Key : never }[keyof Settings];

const toolGroups: Record<ToolGroup, RowProps> = {
  timeline: { title: 'Timeline', about: 'Play precisely timed keys and pointer moves.' },
  clipboard: { title: 'Clipboard', about: 'Read and replace what you have copied.' },
  files: { title: 'Files', about: 'Keep documents and downloads in a folder of the client’s own.' },
  record: { title: 'Record', about: 'Save a window’s frames, or a video of it, to disk.' },
  browser: { title: 'Browser', about: 'Work in the pages of a Chromium browser directly.' },
  sandbox: { title: 'Sandbox', about: 'Work apart from you, on an invisible desktop. Linux only.' },
};

const milliseconds = (ms: number): string => (ms === 0 ? 'Off' : `${ms / 1000} s`);

export function SettingsPane({ state }: { state: AppState }): ReactNode {
  const { settings, locked, problems, launchAtLogin } = state;

  const flag = (key: KeyFor<boolean>, row: RowProps): ReactNode => (
    <SwitchRow
      {...row}
      lockedBy={locked[key]}
      on={settings[key]}
      onChange={(on) => changeSettings({ [key]: on })}
    />
  );

  const amount = (
    key: KeyFor<number>,
    row: RowProps,
    usual: number[],
    label: (value: number) => string,
  ): ReactNode => (
    <PopUpRow
      {...row}
      lockedBy={locked[key]}
      value={settings[key]}
      options={[...new Set([...usual, settings[key]])]
        .sort((a, b) => a - b)
        .map((value) => [value, label(value)])}
      onChange={(value) => changeSettings({ [key]: value })}
    />
  );

  const switchGroup = (group: ToolGroup, on: boolean): void => {
    const others = settings.toolGroups.filter((other) => other !== group);
    changeSettings({ toolGroups: on ? [...others, group] : others });
  };

  return (
    <FormPane title="Settings">
      {problems.length > 0 && (
        <div className="callout selectable" role="alert">
          <Icon name="warning" />
          <div>
            {problems.map((problem) => (
              <p key={problem}>{problem}</p>
            ))}
          </div>
        </div>
      )}
      <Group title="General">
        <SwitchRow
          title="Launch at Login"
          on={launchAtLogin}
          onChange={(on) => send({ type: 'launchAtLogin', on })}
        />
        {flag('scrollIntoView', {
          title: 'Scroll Targets into View',
          about: 'Before acting on something that is out of sight.',
        })}
      </Group>
      <Group title="Cursor">
        {flag('cursor', {
          title: 'Software Cursor',
          about: 'Shows where an agent acts. Your own pointer stays yours.',
        })}
        {flag('windowMoveWatch', { title: 'Follow Moved Windows' })}
        {amount(
          'cursorCoalesceMs',
          { title: 'Skip the Travel for Actions Within' },
          [0, 400, 1000, 5000],
          milliseconds,
        )}
        {amount('cursorIdleSwayMs', { title: 'Sway After an Action' }, [0, 500, 1000], milliseconds)}
      </Group>
      <Group title="Action Log">
        {amount('logRetentionDays', { title: 'Keep Entries For' }, [1, 7, 30, 90, 365], (days) =>
          count(days, 'day'),
        )}
        {flag('logTypedText', {
          title: 'Log Typed Text',
          about: 'Keeps what agents type, secrets included. When off, only its length is kept.',
        })}
      </Group>
      <Group
        title="Extra Tools"
        about="Each adds to the list that clients read, so switch on only what you use."
      >
        {ToolGroup.options.map((group) => (
          <SwitchRow
            key={group}
            {...toolGroups[group]}
            lockedBy={locked.toolGroups}
            on={settings.toolGroups.includes(group)}
            onChange={(on) => switchGroup(group, on)}
          />
        ))}
      </Group>
    </FormPane>
  );
}
