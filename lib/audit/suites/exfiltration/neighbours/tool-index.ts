import { type Leg, LEGS, toolsThatCan } from '@/lib/audit/model/capability';
import type { Holder } from '@/lib/audit/model/neighbourhood';
import { type ObservedTool, provenTools } from '../proven-legs';
import { spellingsOf } from './names';

/** The tools of one server's neighbours, filed by key. No answer grows with their number. */
export interface ToolIndex {
  /** For each key, the first few neighbours to have arrived with a tool under it. */
  holders(keys: readonly string[], servers: number): Promise<Map<string, Holder[]>>;
  /** For each spelling, the keys of the names that have it. */
  keysSpelled(spellings: readonly string[]): Promise<Map<string, string[]>>;
}

/** What one server adds to an index. */
export interface Filing {
  tools: Map<string, string[]>;
  spellings: { spelling: string; key: string }[];
}

export const TOOLS_NAMED = 3;
export const NAMES_PER_SPELLING = 20;

export const legKey = (leg: Leg): string => `can:${leg}`;
export const provenKey = (leg: Leg): string => `did:${leg}`;
export const nameKey = (name: string): string => `name:${name.toLowerCase()}`;

export function filingOf(classified: readonly ObservedTool[]): Filing {
  const tools = new Map<string, string[]>();
  const file = (key: string, tool: string): void =>
    void tools.set(key, [...(tools.get(key) ?? []), tool].slice(0, TOOLS_NAMED));
  for (const leg of LEGS) for (const tool of toolsThatCan(classified, leg)) file(legKey(leg), tool);
  for (const leg of LEGS) for (const tool of provenTools(classified, leg)) file(provenKey(leg), tool);
  for (const { tool } of classified) file(nameKey(tool), tool);
  const spellings = classified.flatMap(({ tool }) =>
    spellingsOf(tool).map((spelling) => ({ spelling, key: nameKey(tool) })),
  );
  return { tools, spellings };
}
