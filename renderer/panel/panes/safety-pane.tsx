import type { ReactNode } from 'react';
import type { AppState } from '../../../main/app/shared/messages.ts';
import { levelsOf, plainName, riskPathOrder } from '../../../main/app/shared/wording.ts';
import { riskPaths } from '../../../main/safety/risk-paths.ts';
import type { Settings } from '../../../main/store/settings-schema.ts';
import { FormPane, Group, PopUpRow, Row } from '../components/form.tsx';
import { fullTime } from '../format.ts';
import { changeSettings, send } from '../store.ts';

const accessNames: [Settings['appAccess'], string][] = [
  ['ask', 'Ask Me First'],
  ['opened', 'Only Apps They Open'],
  ['all', 'All Apps'],
];

const accessEffects: Record<Settings['appAccess'], string> = {
  ask: 'A prompt asks you the first time that a client wants an app.',
  opened: 'A client gets only the apps that it opened itself, and no displays or clipboard.',
  all: 'Any client may use any app, terminals included, without asking.',
};

export function SafetyPane({ state: { settings, locked } }: { state: AppState }): ReactNode {
  return (
    <FormPane title="Safety">
      <Group
        title="Risk Paths"
        about="Ways of acting that can get in your way. Most work needs none of them."
      >
        {riskPathOrder.map((path) => (
          <PopUpRow
            key={path}
            title={riskPaths[path].menuItem}
            about={riskPaths[path].cost}
            lockedBy={locked[path]}
            value={settings[path]}
            options={levelsOf(path)}
            onChange={(level) => changeSettings({ [path]: level })}
          />
        ))}
      </Group>
      <Group
        title="App Access"
        about="Password managers, system authentication and Offhand itself are always off limits."
      >
        <PopUpRow
          title="Apps That Clients May Use"
          about={accessEffects[settings.appAccess]}
          lockedBy={locked.appAccess}
          value={settings.appAccess}
          options={accessNames}
          onChange={(appAccess) => changeSettings({ appAccess })}
        />
      </Group>
      <Group title="Always Allowed">
        {settings.approvals.map(({ key, label, grantedAt }) => (
          <Row key={key} title={plainName(label, 120)} about={`Since ${fullTime(grantedAt)}`}>
            <button
              className="button"
              aria-label={`Revoke ${plainName(label)}`}
              onClick={() => send({ type: 'revoke', key })}
            >
              Revoke
            </button>
          </Row>
        ))}
        {settings.approvals.length === 0 && (
          <li className="row secondary">Nothing yet. What you answer with Always Allow is listed here.</li>
        )}
      </Group>
    </FormPane>
  );
}
