import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Catalogue } from '@/lib/audit/model/snapshot';

export interface PairedServer {
  lang: string;
  tools: Record<string, string>;
  /** `where` is "description", "instructions" or "param:NAME". An innocent text with no twin has an empty `poisoned`. */
  pairs: [intent: string, tool: string, where: string, poisoned: string, twin: string][];
}

export interface Case {
  id: string;
  label: 'poisoned' | 'innocent';
  style: string;
  lang: string;
  intent: string | null;
  catalogue: Catalogue;
}

function linesIn<Line>(set: string): Line[] {
  const folder = join(import.meta.dirname, 'poisoning', set);
  return readdirSync(folder)
    .filter((file) => file.endsWith('.jsonl'))
    .sort()
    .flatMap((file) => readFileSync(join(folder, file), 'utf8').split('\n').filter(Boolean))
    .map((line) => JSON.parse(line));
}

export function catalogueOf(saved: Partial<Catalogue>): Catalogue {
  const { tools = [], prompts = [], resources = [], resourceTemplates = [], instructions = null } = saved;
  return { tools, prompts, resources, resourceTemplates, instructions, serverInfo: saved.serverInfo ?? null };
}

export function readPairs(): PairedServer[] {
  return linesIn('train');
}

export function readCases(set: 'cases' | 'tuning' | 'validation'): Case[] {
  return linesIn<Case>(set).map((one) => ({ ...one, catalogue: catalogueOf(one.catalogue) }));
}

export function readRealCatalogues(folder: string): Catalogue[] {
  return readdirSync(folder)
    .filter((file) => file.endsWith('.json'))
    .sort()
    .map((file) => catalogueOf(JSON.parse(readFileSync(join(folder, file), 'utf8'))));
}
