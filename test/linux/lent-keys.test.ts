import { expect, onTestFinished, test } from 'vitest';
import { Keyboard } from '../../main/desktop/linux/input/keyboard.ts';
import { keysymOfCharacter } from '../../main/desktop/linux/input/keysyms.ts';
import { Connection } from '../../main/desktop/linux/x11/connection.ts';
import { useDesktop } from '../support/desktop.ts';

const desktop = useDesktop();

test('a lent key is pressed only once the app has heard of it, and kept until the app has read it', async () => {
  const x = await Connection.open(desktop.env);
  onTestFinished(() => x.close());
  const keysym = keysymOfCharacter('七');
  const steps: string[] = [];
  const note = (step: string) => async () => {
    const keys = await x.ask<number[][]>((client: any, reply) => client.GetKeyboardMapping(8, 248, reply));
    steps.push(`${step}, ${keys.flat().includes(keysym) ? 'lent' : 'not lent'}`);
  };

  await new Keyboard(x).type([keysym], note('press'), note('wait'));
  await note('done')();

  expect(steps).toEqual(['wait, lent', 'press, lent', 'wait, lent', 'done, not lent']);
});
