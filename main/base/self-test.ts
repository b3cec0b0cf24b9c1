import { z } from 'zod';

/** The word that makes the app show the self-test's page instead of its menu. */
export const testWindowCommand = 'self-test-window';

/** The page's own account of what has reached it. */
export const PageReport = z.object({ presses: z.number(), text: z.string(), scrolled: z.boolean() });
export type PageReport = z.infer<typeof PageReport>;

export const Witness = z.object({ page: PageReport, focusKept: z.boolean(), pointerKept: z.boolean() });
export type Witness = z.infer<typeof Witness>;
