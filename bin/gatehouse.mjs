#!/usr/bin/env node
import { load } from './load.mjs';

await load(new URL('../cli/main.ts', import.meta.url));
