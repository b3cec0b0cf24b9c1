import { RiskLevel, Settings, ToolGroup } from './settings-schema.ts';

interface Reader {
  expected: string;
  /** Gives what the setting's schema then judges. */
  read(word: string): unknown;
}

function onOrOff(word: string): boolean | undefined {
  if (['1', 'true', 'yes', 'on'].includes(word)) return true;
  return ['0', 'false', 'no', 'off'].includes(word) ? false : undefined;
}

const flag: Reader = { expected: '1 or 0', read: onOrOff };

function riskLevel(levels: readonly RiskLevel[]): Reader {
  return {
    expected: `${levels.join(', ')}, 1 or 0`,
    read(word) {
      const on = onOrOff(word);
      if (on === undefined) return word;
      return on ? levels.at(-1) : 'never';
    },
  };
}

function wholeNumber(range: { minValue: number | null; maxValue: number | null }): Reader {
  return {
    expected: `a whole number from ${range.minValue} to ${range.maxValue}`,
    read: (word) => (/^\d+$/.test(word) ? Number(word) : undefined),
  };
}

const toolGroups: Reader = {
  expected: `all, none, or a comma-separated list of ${ToolGroup.options.join(', ')}`,
  read(word) {
    if (word === 'all') return ToolGroup.options;
    return word === 'none' ? [] : [...new Set(word.split(/[\s,]+/).filter(Boolean))];
  },
};

/** Our name for a variable, then the one that open-codex-computer-use gives it. */
function shared(suffix: string): string[] {
  return [`OFFHAND_${suffix}`, `OPEN_COMPUTER_USE_${suffix}`];
}

const { shape } = Settings;

/** Each setting's variables, of which the first that is set counts. */
export const variables: [keyof Settings, string[], Reader][] = [
  ['windowRecovery', shared('ALLOW_WINDOW_RECOVERY'), riskLevel(RiskLevel.options)],
  ['skyClick', shared('AUTO_SKY_CLICK'), riskLevel(RiskLevel.options)],
  [
    'realPointer',
    [...shared('ALLOW_GLOBAL_POINTER_FALLBACKS'), 'OPEN_ZCODE_CUA_ALLOW_GLOBAL_POINTER'],
    riskLevel(shape.realPointer.options),
  ],
  ['appAccess', ['OFFHAND_APP_ACCESS'], { expected: 'ask, opened or all', read: (word) => word }],
  ['toolGroups', ['OFFHAND_TOOLS'], toolGroups],
  ['scrollIntoView', shared('SCROLL_TARGET_INTO_VIEW'), flag],
  ['cursor', shared('VISUAL_CURSOR'), flag],
  ['cursorCoalesceMs', shared('VISUAL_CURSOR_COALESCE_MS'), wholeNumber(shape.cursorCoalesceMs)],
  ['cursorIdleSwayMs', shared('VISUAL_CURSOR_IDLE_SWAY_MS'), wholeNumber(shape.cursorIdleSwayMs)],
  ['cursorDebugStats', shared('VISUAL_CURSOR_DEBUG_STATS'), flag],
  ['windowMoveWatch', shared('WINDOW_MOVE_WATCH'), flag],
  ['logTypedText', ['OFFHAND_LOG_TYPED_TEXT'], flag],
  ['logRetentionDays', ['OFFHAND_LOG_RETENTION_DAYS'], wholeNumber(shape.logRetentionDays)],
];

export interface Overrides {
  values: Partial<Settings>;
  /** The variable that fixes each of those settings. */
  locked: Partial<Record<keyof Settings, string>>;
}

export function readVariables(env: NodeJS.ProcessEnv): Overrides {
  const overrides: Overrides = { values: {}, locked: {} };
  for (const [key, names, reader] of variables) {
    const name = names.find((candidate) => env[candidate]?.trim());
    if (name === undefined) continue;
    const text = env[name] ?? '';
    const parsed = shape[key].safeParse(reader.read(text.trim().toLowerCase()));
    if (!parsed.success) {
      throw new Error(`${name} is ${JSON.stringify(text)}. Set it to ${reader.expected}, or unset it.`);
    }
    Object.assign(overrides.values, { [key]: parsed.data });
    overrides.locked[key] = name;
  }
  return overrides;
}
