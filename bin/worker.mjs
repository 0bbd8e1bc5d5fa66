import { load } from './load.mjs';

await load(new URL('../workers/main.ts', import.meta.url));
