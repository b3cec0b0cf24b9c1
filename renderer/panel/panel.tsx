import type { ReactNode } from 'react';
import { ActivityPane } from './activity/activity-pane.tsx';
import { Sheet } from './components/sheet.tsx';
import { SafetyPane } from './panes/safety-pane.tsx';
import { SettingsPane } from './panes/settings-pane.tsx';
import { SetupPane } from './panes/setup-pane.tsx';
import { Sidebar } from './sidebar.tsx';
import { usePanel } from './store.ts';
import './panel.css';

const panes = { activity: ActivityPane, safety: SafetyPane, settings: SettingsPane, setup: SetupPane };

export function Panel(): ReactNode {
  const state = usePanel((store) => store.state);
  const notice = usePanel((store) => store.notice);
  const Pane = panes[usePanel((store) => store.pane)];
  if (!state) return null;
  return (
    <div className="panel">
      <Sidebar state={state} />
      <main>
        <Pane state={state} />
      </main>
      {notice && <Sheet {...notice} onClose={() => usePanel.setState({ notice: undefined })} />}
    </div>
  );
}
