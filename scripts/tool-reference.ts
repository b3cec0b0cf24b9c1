// Writes docs/tools.md from the tool declarations. With --check, fails if it has drifted.
import { readFile, writeFile } from 'node:fs/promises';
import { format, resolveConfig } from 'prettier';
import { z } from 'zod';
import { isRecord } from '../main/base/records.ts';
import { catalog } from '../main/tools/catalog.ts';
import { actionParameters, targetParameters, windowParameters } from '../main/tools/parameters.ts';
import type { Tool } from '../main/tools/tool.ts';

const page = new URL('../docs/tools.md', import.meta.url).pathname;

const introduction = `# Tools

Generated from the declarations in \`main/tools/\` by \`node scripts/tool-reference.ts\`.
[The loop](loop.md) shows how to use them, and [results](results.md) what they answer.

Most tools share these parameters:

| Parameter | Meaning |
| --- | --- |
| \`app\` | A name, a bundle id or a pid; \`<sandbox>/<app>\` in a sandbox. |
| \`window_id\` | The system's number for a window. Needed when the app has several. |
| \`element_index\` | The \`[n]\` of a line. |
| \`locator\` | Playwright syntax: \`getByRole\`, \`getByText\`, \`getByLabel\`, \`getByPlaceholder\`, \`getByTitle\`, \`getByTestId\`, \`filter\`, \`nth\`, \`first\`, \`last\`, \`and\`, \`or\` and chaining. No CSS or XPath. |
| \`x\`, \`y\` | Pixels of the window's latest image, or of \`frame_id\`. |
| \`space\` | \`view\` (the image; the default), \`desktop\`, or \`norm\` (0 to 1000 across the image). |
| \`include_screenshot\` | Adds an image of the window. |
| \`state_id\` | Refuses the action unless that state is the window's newest, unexpired and unspent. |
| \`allow_window_recovery\` | Restores a minimized window first. It is a [risk path](safety.md). |
`;

const shared = new Set(Object.keys({ ...windowParameters, ...targetParameters, ...actionParameters }));

function typeOf(schema: unknown): string {
  if (!isRecord(schema)) return 'any';
  const { type, items, properties, minimum, maximum, maxItems } = schema;
  if (Array.isArray(schema.enum)) return schema.enum.map((choice) => `\`${choice}\``).join(', ');
  if (type === 'array')
    return `list of ${typeof maxItems === 'number' ? `up to ${maxItems} ` : ''}(${typeOf(items)})`;
  if (isRecord(properties)) {
    return Object.entries(properties)
      .map(([name, inner]) => `\`${name}\`: ${typeOf(inner)}`)
      .join('; ');
  }
  const bounded = typeof minimum === 'number' && typeof maximum === 'number' && maximum < 1e6;
  return bounded ? `${String(type)}, ${minimum} to ${maximum}` : String(type);
}

function section({ name, description, group, schema }: Tool): string {
  const { properties = {}, required = [] } = z.toJSONSchema(schema);
  const cite = (parameter: string): string =>
    `\`${parameter}\`${required.includes(parameter) ? ' (required)' : ''}`;
  const common = Object.keys(properties).filter((parameter) => shared.has(parameter));
  const own = Object.entries(properties).filter(([parameter]) => !shared.has(parameter));
  const table = [
    '| Parameter | Type |',
    '| --- | --- |',
    ...own.map(([parameter, type]) => `| ${cite(parameter)} | ${typeOf(type)} |`),
  ];
  const paragraphs = [
    `## ${name}`,
    description.replaceAll('<', '\\<'),
    group && `Off until the \`${group}\` group is [switched on](settings.md).`,
    own.length > 0 && table.join('\n'),
    common.length > 0 && `Shared: ${common.map(cite).join(', ')}.`,
  ];
  return paragraphs.filter(Boolean).join('\n\n');
}

const source = [introduction, ...catalog.offhand.map(section)].join('\n\n');
const wanted = await format(source, { ...(await resolveConfig(page)), filepath: page });
if (!process.argv.includes('--check')) await writeFile(page, wanted);
else if ((await readFile(page, 'utf8')) !== wanted) {
  console.error('docs/tools.md differs from the declarations. Run: node scripts/tool-reference.ts');
  process.exitCode = 1;
}
