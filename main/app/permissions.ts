import { Emitter, type Source } from '../base/emitter.ts';
import type { Permission, PermissionId } from './shared/messages.ts';

/** The system's side of the permissions. */
export interface PermissionSystem {
  isGranted(id: PermissionId): boolean;
  /** Shows the system's own request, which also lists Offhand in System Settings. */
  prompt(id: PermissionId): void;
  openSettings(id: PermissionId): void;
}

const needed: Omit<Permission, 'granted'>[] = [
  {
    id: 'accessibility',
    name: 'Accessibility',
    purpose: 'To read what apps show, press their buttons and type into them.',
    required: true,
  },
  {
    id: 'screen',
    name: 'Screen Recording',
    purpose: 'For screenshots and text recognition. Everything else works without it.',
    required: false,
  },
];

/** macOS announces neither a grant nor its withdrawal. */
const pollMs = 1500;

/** The permissions that Offhand needs, kept current. There are none without a system, as on Linux. */
export class Permissions {
  readonly #changed = new Emitter();
  readonly changed: Source<void> = this.#changed;
  readonly #system?: PermissionSystem;
  readonly #prompted = new Set<PermissionId>();
  #current: Permission[] = [];

  constructor(system?: PermissionSystem) {
    this.#system = system;
    if (!system) return;
    this.#read(system);
    setInterval(() => this.#read(system), pollMs).unref();
  }

  get current(): Permission[] {
    return this.#current;
  }

  /** macOS may have shown its request already and never shows it again, so a second try opens Settings. */
  request(id: PermissionId): void {
    if (this.#prompted.has(id)) this.#system?.openSettings(id);
    else this.#system?.prompt(id);
    this.#prompted.add(id);
  }

  #read(system: PermissionSystem): void {
    const now = needed.map((permission) => ({ ...permission, granted: system.isGranted(permission.id) }));
    if (now.every(({ granted }, index) => granted === this.#current[index]?.granted)) return;
    this.#current = now;
    this.#changed.emit();
  }
}
