export const clientIds = ['claude-code', 'claude-desktop', 'codex', 'cursor', 'vscode', 'gemini'] as const;
export type ClientId = (typeof clientIds)[number];
