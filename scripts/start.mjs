// In package.json, a bare `exec` fails only in Windows' shell, which then comes here to be told about Docker.
import { installDependencies } from './install.mjs';

await installDependencies();

// npm moved to the checkout, but a relative --data-dir means the folder where the command was typed.
if (process.env.npm_lifecycle_event === 'start' && process.env.INIT_CWD) process.chdir(process.env.INIT_CWD);
process.argv.splice(2, 0, 'start');
await import('../bin/gatehouse.mjs');
