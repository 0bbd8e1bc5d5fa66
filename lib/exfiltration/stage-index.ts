import type { Holder } from '@/lib/audit/model/neighbourhood';
import { NAMES_PER_SPELLING, type ToolIndex } from '@/lib/audit/suites/exfiltration/neighbours/tool-index';
import { PREPARED, type Tx } from '@/lib/platform/db';

export const asJson = (values: readonly unknown[]): string[] => values.map((value) => JSON.stringify(value));

/** The other servers of a stage. Each key is one probe of an index, which stops at its limit. */
export function stageIndex(tx: Tx, stage: string, serverId: string): ToolIndex {
  return {
    async holders(keys, servers) {
      if (keys.length === 0) return new Map();
      const rows = await tx.$queryRaw<{ asked: string; server: string; tools: string }[]>`${PREPARED}
        SELECT asked, (SELECT name FROM "Server" WHERE id = filed."serverId") AS server, filed.tools
        FROM unnest(${asJson(keys)}::text[]) AS asked
        CROSS JOIN LATERAL (
          SELECT "serverId", since, tools FROM "FiledTools"
          WHERE stage = ${stage} AND key = asked AND "serverId" <> ${serverId}
          ORDER BY since, "serverId" LIMIT ${servers}
        ) AS filed
        ORDER BY filed.since, filed."serverId"`;
      const holders = new Map<string, Holder[]>();
      for (const { asked, server, tools } of rows) {
        const key: string = JSON.parse(asked);
        holders.set(key, [...(holders.get(key) ?? []), { server, tools: JSON.parse(tools) }]);
      }
      return holders;
    },
    async keysSpelled(spellings) {
      if (spellings.length === 0) return new Map();
      // Names from other stages, or long withdrawn, must not use up the limit. A row for each name, since a server's
      // own names answer to hundreds of spellings.
      const rows = await tx.$queryRaw<{ key: string; positions: number[] }[]>`${PREPARED}
        SELECT spelled.key, json_agg(position) AS positions
        FROM json_array_elements_text(${JSON.stringify(asJson(spellings))}::json) WITH ORDINALITY AS a (asked, position)
        CROSS JOIN LATERAL (
          SELECT name.key FROM "NameSpelling" AS name
          CROSS JOIN LATERAL (
            SELECT 1 FROM "FiledTools" WHERE stage = ${stage} AND key = name.key ORDER BY since, "serverId" LIMIT 1
          ) AS in_use
          WHERE name.spelling = asked
          ORDER BY name.key LIMIT ${NAMES_PER_SPELLING}
        ) AS spelled
        GROUP BY spelled.key`;
      const keys = new Map<string, string[]>();
      for (const { key, positions } of rows) {
        const name: string = JSON.parse(key);
        for (const spelling of positions.map((position) => spellings[position - 1] ?? '')) {
          keys.set(spelling, [...(keys.get(spelling) ?? []), name]);
        }
      }
      return keys;
    },
  };
}
