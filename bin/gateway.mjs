import { load } from './load.mjs';

await load(new URL('../workers/gateway.ts', import.meta.url));
