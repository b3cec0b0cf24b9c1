import { apartTools } from './apart.ts';
import { appTools } from './apps.ts';
import { batchTool } from './batch.ts';
import { browserTool } from './browser.ts';
import { controlTools } from './control.ts';
import { widgetTools } from './widgets.ts';
import type { Profile } from './engine-port.ts';
import { keyboardTools } from './keyboard.ts';
import { pointerTools } from './pointer.ts';
import { readingTools } from './reading.ts';
import { recordTool } from './record.ts';
import { seeingTools } from './seeing.ts';
import { timelineTool } from './timeline.ts';
import type { Tool } from './tool.ts';
import { zcodeTools } from './zcode/index.ts';

/** Everything that can be a step of a batch. */
const steps: Tool[] = [
  ...appTools,
  ...readingTools,
  ...seeingTools,
  ...pointerTools,
  ...keyboardTools,
  ...widgetTools,
  timelineTool,
  ...apartTools,
  browserTool,
  recordTool,
];

export const catalog: Record<Profile, Tool[]> = {
  offhand: [...steps, batchTool(steps), ...controlTools],
  zcode: zcodeTools,
};

export function findTool(profile: Profile, name: string): Tool | undefined {
  return catalog[profile].find((tool) => tool.name === name);
}
