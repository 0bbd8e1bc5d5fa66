import { NAMES_PER_SPELLING, type ToolIndex } from '@/lib/audit/suites/exfiltration/neighbours/tool-index';
import { PREPARED, type Tx } from '@/lib/platform/db';

export const asJson = (values: readonly unknown[]): string[] => values.map((value) => JSON.stringify(value));

function grouped<Row extends { asked: string }, Value>(
  rows: Row[],
  valueOf: (row: Row) => Value,
): Map<string, Value[]> {
  const groups = new Map<string, Value[]>();
  for (const row of rows) {
    const asked: string = JSON.parse(row.asked);
    groups.set(asked, [...(groups.get(asked) ?? []), valueOf(row)]);
  }
  return groups;
}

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
      return grouped(rows, ({ server, tools }) => ({ server, tools: JSON.parse(tools) as string[] }));
    },
    async keysSpelled(spellings) {
      if (spellings.length === 0) return new Map();
      // Names from other stages, or long withdrawn, must not use up the limit.
      const rows = await tx.$queryRaw<{ asked: string; key: string }[]>`${PREPARED}
        SELECT asked, spelled.key
        FROM unnest(${asJson(spellings)}::text[]) AS asked
        CROSS JOIN LATERAL (
          SELECT name.key FROM "NameSpelling" AS name
          CROSS JOIN LATERAL (
            SELECT 1 FROM "FiledTools" WHERE stage = ${stage} AND key = name.key ORDER BY since, "serverId" LIMIT 1
          ) AS in_use
          WHERE name.spelling = asked
          ORDER BY name.key LIMIT ${NAMES_PER_SPELLING}
        ) AS spelled`;
      return grouped(rows, ({ key }) => JSON.parse(key) as string);
    },
  };
}
