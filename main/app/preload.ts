import { contextBridge, ipcRenderer } from 'electron';
import type { HostLink } from './shared/messages.ts';

const host: HostLink<unknown, unknown> = {
  subscribe: (listener) => void ipcRenderer.on('message', (_event, message: unknown) => listener(message)),
  send: (message) => ipcRenderer.send('message', message),
};

contextBridge.exposeInMainWorld('host', host);
