/** Whether the desktop can show a see-through window. X11 needs a compositor for that. */
export async function canBlend(env: NodeJS.ProcessEnv): Promise<boolean> {
  if (process.platform === 'darwin') return true;
  const { Connection } = await import('../desktop/linux/x11/connection.ts');
  const { hasCompositor } = await import('../desktop/linux/x11/properties.ts');
  const connection = await Connection.open(env);
  return hasCompositor(connection).finally(() => connection.close());
}
