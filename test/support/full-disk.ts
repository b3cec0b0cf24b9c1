import fs from 'node:fs';
import { onTestFinished, vi } from 'vitest';

/**
 * Makes this process's writes fail as on a full disk: after `spareBytes` of each, with the file already
 * made. A real one would need the right to mount. Gives the function that frees space again.
 */
export function fillDisk(spareBytes = 0) {
  const write = fs.writeFileSync;
  const spy = vi.spyOn(fs, 'writeFileSync').mockImplementation((file, data, options) => {
    write(file, Buffer.from(data as string).subarray(0, spareBytes), options);
    throw Object.assign(new Error('ENOSPC: no space left on device, write'), { code: 'ENOSPC' });
  });
  const free = () => spy.mockRestore();
  onTestFinished(free);
  return free;
}
