#!/usr/bin/env node
import { existsSync } from 'node:fs';

// An installed package has no sources. Its dist/ is laid out like a checkout, with everything built.
const root = new URL(existsSync(new URL('../cli/main.ts', import.meta.url)) ? '../' : '../dist/', import.meta.url);
const { load } = await import(new URL('bin/load.mjs', root).href);
await load(new URL('cli/main.ts', root));
