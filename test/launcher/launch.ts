import { execFileSync, spawn } from 'node:child_process';
import { CHECKOUT } from '@/cli/launcher/checkout';

/**
 * Runs `npm start` on the embedded database, in a process group of its own as a terminal would. `npm run check:install`
 * puts an installed copy's command in its place, which finds its own data folder.
 */
export function npmStart(port: number, dataDir: string, { checkout = CHECKOUT, flags = [] as string[] } = {}) {
  const [program, ...args] = JSON.parse(process.env.INSTALLED_START ?? 'null') ?? [
    'npm',
    'start',
    '--',
    '--data-dir',
    dataDir,
  ];
  const npm = spawn(program, [...args, '--port', `${port}`, ...flags], {
    cwd: checkout,
    env: { ...process.env, DATABASE_URL: '', REDIS_URL: '', GATEHOUSE_URL: '', GATEHOUSE_SOURCES_OFF: 'all' },
    stdio: ['ignore', 'pipe', 'pipe'],
    detached: true,
  });
  let output = '';
  const ended = new Promise<number | null>((resolve) => npm.once('exit', resolve));
  const ready = new Promise<void>((resolve, reject) => {
    for (const stream of [npm.stdout, npm.stderr]) {
      stream.on('data', (text) => {
        output += text;
        if (output.includes('Ctrl-C stops it')) resolve();
      });
    }
    npm.once('close', () => reject(new Error(`Gatehouse did not start:\n${output}`)));
  });
  return { npm, ready, ended, output: () => output, pressCtrlC: () => process.kill(-npm.pid!, 'SIGINT') };
}

/** Every process below one, parents first. */
export function descendants(root: number) {
  const all = execFileSync('ps', ['-A', '-ww', '-o', 'pid=,ppid=,args='], { encoding: 'utf8' })
    .trim()
    .split('\n')
    .map((line) => line.trim().split(/\s+/))
    .map(([pid, parent, ...words]) => ({ pid: Number(pid), parent: Number(parent), command: words.join(' ') }));
  const below = (pid: number): typeof all =>
    all.filter(({ parent }) => parent === pid).flatMap((child) => [child, ...below(child.pid)]);
  return below(root);
}
