import { processFile } from '../../main/desktop/processes.ts';

/** Linux counts a process's time in hundredths of a second. */
const tickMs = 10;

function sum(pids: number[], measure: (pid: number) => number): number {
  return pids.reduce((total, pid) => total + measure(pid), 0);
}

export function cpuMs(pids: number[]): number {
  return sum(pids, (pid) => {
    const [user = 0, system = 0] = processFile(pid, 'stat')
      .replace(/^.*\) /, '')
      .split(' ')
      .slice(11, 13);
    return (Number(user) + Number(system)) * tickMs;
  });
}

/** `Rss` counts shared pages whole, and `Pss` divides them among the processes that share them. */
export function megabytes(pids: number[], kind: 'Rss' | 'Pss'): number {
  const line = new RegExp(`^${kind}: +(\\d+)`, 'm');
  return sum(pids, (pid) => Number(line.exec(processFile(pid, 'smaps_rollup'))?.[1] ?? 0) / 1024);
}
