#!/usr/bin/env node
import './typescript.mjs';

await import(new URL('../cli/main.ts', import.meta.url).href);
