import { describe } from 'vitest';
import { offhand } from '../support/host.ts';
import { launcherContract } from './launcher-contract.ts';

describe('offhand mcp', () => launcherContract(() => offhand));
