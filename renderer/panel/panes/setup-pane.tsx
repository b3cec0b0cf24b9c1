import { type ReactNode, useState } from 'react';
import type { AppState, ClientSetup, Permission } from '../../../main/app/shared/messages.ts';
import type { Check } from '../../../main/desktop/port.ts';
import { FormPane, Group, Row, Verdict } from '../components/form.tsx';
import { send, usePanel } from '../store.ts';

function PermissionRow({ id, name, purpose, granted }: Permission): ReactNode {
  return (
    <Row title={name} about={purpose}>
      {granted ? (
        <Verdict good>Granted</Verdict>
      ) : (
        <button
          className="button primary"
          aria-label={`Grant ${name}`}
          onClick={() => send({ type: 'grant', permission: id })}
        >
          Grant…
        </button>
      )}
    </Row>
  );
}

/** Where the system asks for no permission, what matters is whether the desktop can be driven. */
function CheckRows({ checks }: { checks: Check[] }): ReactNode {
  const troubles = checks.filter(({ status }) => status !== 'ok');
  if (troubles.length === 0) {
    return (
      <Row title="This Desktop" about="Offhand can read and operate apps here. There is nothing to grant.">
        <Verdict good>Ready</Verdict>
      </Row>
    );
  }
  return troubles.map(({ name, detail, status }) => (
    <Row key={name} title={name} about={detail}>
      <Verdict good={false}>{status === 'failed' ? 'Not Working' : 'Limited'}</Verdict>
    </Row>
  ));
}

function ClientRow({ id, name, offer, detected, detail }: ClientSetup): ReactNode {
  return (
    <Row title={name} about={detail}>
      {!detected && <span className="secondary">Not found</span>}
      {!offer ? (
        <Verdict good>Added</Verdict>
      ) : (
        <button
          className="button"
          aria-label={`${offer} Offhand in ${name}`}
          onClick={() => send({ type: 'install', client: id })}
        >
          {offer}
        </button>
      )}
    </Row>
  );
}

function OtherClientRow(): ReactNode {
  const [copied, setCopied] = useState(false);
  const copy = (): void => {
    send({ type: 'copyEntry' });
    setCopied(true);
  };
  return (
    <Row title="Any Other Client" about="Paste Offhand’s entry into its list of MCP servers.">
      <button className="button" onClick={copy} onBlur={() => setCopied(false)}>
        {copied ? 'Copied' : 'Copy Entry'}
      </button>
    </Row>
  );
}

export function SetupPane({ state: { permissions } }: { state: AppState }): ReactNode {
  const clients = usePanel((store) => store.clients);
  const checks = usePanel((store) => store.checks);
  return (
    <FormPane title="Set Up">
      <Group
        title="Permissions"
        about="Offhand lets agents work in your apps while you keep your focus, pointer and keyboard."
      >
        {permissions.map((permission) => (
          <PermissionRow key={permission.id} {...permission} />
        ))}
        {permissions.length === 0 && checks && <CheckRows checks={checks} />}
      </Group>
      <Group
        title="Clients"
        about="Add Offhand to a client, then restart that client. Its other settings stay as they are."
      >
        {clients.map((client) => (
          <ClientRow key={client.id} {...client} />
        ))}
        <OtherClientRow />
      </Group>
    </FormPane>
  );
}
