import type { Holder } from '@/lib/audit/model/neighbourhood';
import type { ObservedTool } from '../proven-legs';
import { filingOf, NAMES_PER_SPELLING, type ToolIndex } from './tool-index';

/** The tools of the servers in one client config. */
export class MemoryIndex {
  private readonly filed = new Map<string, Holder[]>();
  private readonly spelled = new Map<string, string[]>();

  add(server: string, classified: readonly ObservedTool[]): void {
    const filing = filingOf(classified);
    for (const [key, tools] of filing.tools) {
      const holders = this.filed.get(key) ?? [];
      holders.push({ server, tools });
      this.filed.set(key, holders);
    }
    for (const { spelling, key } of filing.spellings) {
      const keys = this.spelled.get(spelling) ?? [];
      if (keys.length < NAMES_PER_SPELLING && !keys.includes(key)) this.spelled.set(spelling, [...keys, key]);
    }
  }

  around(self: string): ToolIndex {
    const first = (key: string, servers: number): Holder[] =>
      (this.filed.get(key) ?? [])
        .slice(0, servers + 1)
        .filter(({ server }) => server !== self)
        .slice(0, servers);
    return {
      holders: async (keys, servers) => new Map(keys.map((key) => [key, first(key, servers)])),
      keysSpelled: async (spellings) => new Map(spellings.map((one) => [one, this.spelled.get(one) ?? []])),
    };
  }
}
