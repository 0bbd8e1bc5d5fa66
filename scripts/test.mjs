import { installDependencies } from './install.mjs';

await installDependencies();
await import('../bin/typescript.mjs');
await import(new URL('./checks/run.ts', import.meta.url).href);
