import { keysymOfKey } from './keysyms.ts';

const escape = keysymOfKey('escape');
/** Alt switches windows only with these. With any other key it belongs to the app. */
const cycleKeys = [keysymOfKey('tab'), keysymOfKey('`'), escape];
/** The keysym of each right-hand modifier follows that of the left-hand one. */
const bothSides = (name: string): number[] => [keysymOfKey(name), keysymOfKey(name) + 1];
const altKeys = bothSides('alt');
const superKeys = bothSides('meta');

/** Picks out of the person's typing the two things that concern Offhand, and keeps nothing else of it. */
export class PersonKeys {
  #holdsAlt = false;
  #holdsSuper = false;
  #isSwitching = false;

  /** A switcher acts on the key or when its modifier is let go, so both count. */
  read(keysym: number, down: boolean): 'escape' | 'switch' | undefined {
    const [isAlt, isSuper] = [altKeys.includes(keysym), superKeys.includes(keysym)];
    if (isAlt) this.#holdsAlt = down;
    if (isSuper) this.#holdsSuper = down;
    if (!down) {
      if (!this.#isSwitching || !(isAlt || isSuper)) return undefined;
      this.#isSwitching = false;
      return 'switch';
    }
    if (this.#holdsSuper || (this.#holdsAlt && cycleKeys.includes(keysym))) this.#isSwitching = true;
    if (keysym === escape) return 'escape';
    return this.#isSwitching ? 'switch' : undefined;
  }
}
