import { spawn } from 'node:child_process';
import { once } from 'node:events';

/** A listed process whose start time differs has ended, and its number now belongs to a stranger. */
const script = `
read -r _
groups=
while read -r pid started; do
  now=$(sed 's/.*) //' "/proc/$pid/stat" | cut -d ' ' -f 20)
  [ "\${now:-$started}" = "$started" ] && groups="-$pid $groups"
done < "$1"
signal() {
  reached=1
  for group in $groups; do kill -s "$1" -- "$group" && reached=0; done
  return $reached
}
signal TERM
signal CONT
for _ in $(seq 25); do signal 0 || break; sleep 0.02; done
signal KILL
rm -rf "$2"
`;

/**
 * Starts a shell that waits for its input to close, which also happens when this process is killed. It then
 * ends the listed process groups and removes the folder. The returned function makes that happen now.
 */
export function startWatchdog(processList: string, folder: string): () => Promise<void> {
  const watchdog = spawn('/bin/sh', ['-c', script, 'offhand-watchdog', processList, folder], {
    stdio: ['pipe', 'ignore', 'ignore'],
    detached: true,
  });
  const ended = once(watchdog, 'exit');
  return async () => {
    watchdog.stdin.destroy();
    await ended;
  };
}
