// Each part gets a process and a database of its own.
import { spawnSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { printMachine } from '../figures';

const PARTS: Record<string, string[]> = { sweeps: ['sweeps.ts'], large: ['sweeps.ts', '--large'], pages: ['pages.ts'] };
const chosen = process.argv.length > 2 ? process.argv.slice(2) : ['sweeps', 'pages', 'large'];

if (!chosen.every((name) => name in PARTS)) {
  console.error(`Usage: npm run bench [-- PART...], where a part is one of ${Object.keys(PARTS).join(', ')}.`);
  process.exit(2);
}
printMachine();
for (const [file = '', ...flags] of chosen.map((name) => PARTS[name] ?? [])) {
  const script = fileURLToPath(new URL(file, import.meta.url));
  const { status } = spawnSync(process.execPath, [...process.execArgv, script, ...flags], { stdio: 'inherit' });
  if (status !== 0) process.exitCode = 1;
}
