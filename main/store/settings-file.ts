import { z } from 'zod';
import { messageOf } from '../base/failure.ts';
import { readTextFile } from '../base/files.ts';
import { parseJsonc } from '../base/jsonc.ts';
import { Settings, defaultSettings } from './settings-schema.ts';

export const settingsVersion = 1;

/** For when the person's choices cannot be read: no risk path is on, and no log that they kept is deleted. */
const strictSettings: Settings = { ...defaultSettings, skyClick: 'never', logRetentionDays: 3650 };

export type SettingsFile =
  | { state: 'missing'; settings: Settings; problems: [] }
  | { state: 'sound'; settings: Settings; problems: string[]; text: string }
  | { state: 'damaged' | 'newer'; settings: Settings; problems: [string] };

const Versioned = z.looseObject(
  { version: z.int().min(1).default(settingsVersion) },
  { error: ({ input }) => (input === undefined ? 'it is empty' : undefined) },
);

function causeOf(error: unknown): string {
  if (!(error instanceof z.ZodError)) return messageOf(error);
  return error.issues
    .map(({ path, message }) => (path.length > 0 ? `${z.core.toDotPath(path)}: ${message}` : message))
    .join('; ');
}

/** Says what the file holds, and changes nothing. */
export function readSettingsFile(file: string): SettingsFile {
  try {
    const text = readTextFile(file);
    if (text === undefined) return { state: 'missing', settings: defaultSettings, problems: [] };
    const { version, ...chosen } = Versioned.parse(parseJsonc(text));
    if (version > settingsVersion) {
      const problem = `${file} is from a newer Offhand (format ${version}) and is left as it is. Every risk path is off and changes are not saved until you update Offhand or move the file.`;
      return { state: 'newer', settings: strictSettings, problems: [problem] };
    }
    const problems = Object.keys(chosen)
      .filter((key) => !Object.hasOwn(defaultSettings, key))
      .map((key) => `${file} names ${JSON.stringify(key)}, which is not a setting. Check its spelling.`);
    return { state: 'sound', settings: Settings.parse({ ...defaultSettings, ...chosen }), problems, text };
  } catch (error) {
    const problem = `${file} is damaged (${causeOf(error)}), so every risk path is off.`;
    return { state: 'damaged', settings: strictSettings, problems: [problem] };
  }
}
