import { afterAll, describe, expect } from 'vitest';
import { describeDesktopContract } from '../contract/desktop-contract.ts';
import { openForm } from './mac/form.ts';
import { Mac } from './mac/mac.ts';
import { hasStandIns, openDriver } from './mac/session.ts';

describe.runIf(hasStandIns)('against stand-ins', () => {
  let mac: Mac;
  afterAll(() => mac.close());

  describeDesktopContract('macOS', async () => {
    mac = await new Mac().start();
    const { window, state, subscribe, name, volume } = openForm(mac, { rows: 500 });
    return {
      desktop: await openDriver(mac),
      title: 'Order form',
      witness: async () => ({
        presses: state.presses,
        checked: subscribe.attributes.AXValue === 1,
        text: name.attributes.AXValue,
        number: volume.attributes.AXValue,
      }),
      expectUndisturbed: async () => expect(mac.disturbances).toEqual([]),
      closeWindow: async () => window.close(),
    };
  });
});
