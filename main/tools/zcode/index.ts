import type { Tool } from '../tool.ts';
import { appTools } from './apps.ts';
import { imageTools } from './images.ts';
import { pointerTools } from './pointer.ts';
import { systemTools } from './system.ts';
import { textTools } from './text.ts';

/** The ZCode CUA 0.5.12 contract, mapped onto the operations that Offhand's own tools use. */
export const zcodeTools: Tool[] = [...appTools, ...imageTools, ...pointerTools, ...textTools, ...systemTools];
