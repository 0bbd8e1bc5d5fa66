import { type Leg, LEGS, perLeg, toolsThatCan } from '@/lib/audit/model/capability';
import { type Clash, type Likeness, type Neighbours, type NeighbourTool } from '@/lib/audit/model/neighbourhood';
import type { Catalogue } from '@/lib/audit/model/snapshot';
import { sortedSet } from '@/lib/audit/snapshot/json';
import { confirmsPath, type ObservedTool, provenTools } from '../proven-legs';
import { namesMentionedIn } from './mentions';
import { likenessOf, spellingsOf } from './names';
import { legKey, nameKey, provenKey, type ToolIndex } from './tool-index';

/** That a name is imitated must not hide that it imitates another. */
const RANK: Record<Likeness, number> = { disguised: 0, typo: 1, imitated: 2, same: 3 };

/** Each key's tools at the first neighbour to have any. */
async function firstUnder(keys: readonly string[], index: ToolIndex): Promise<(key: string) => NeighbourTool[]> {
  const holders = await index.holders(keys, 1);
  return (key) => holders.get(key)?.flatMap(({ server, tools }) => tools.map((tool) => ({ server, tool }))) ?? [];
}

/** The neighbours at each step, where this server has a tool at another step for them to join. */
async function holdersBeside(
  own: readonly Leg[],
  keyOf: (leg: Leg) => string,
  index: ToolIndex,
  servers: number,
): Promise<Neighbours['legs']> {
  const wanted = LEGS.filter((leg) => own.some((other) => other !== leg));
  const holders = await index.holders(wanted.map(keyOf), servers);
  return perLeg((leg) => holders.get(keyOf(leg)) ?? []);
}

/** The worst clash of each name. */
export async function findClashes(names: readonly string[], index: ToolIndex): Promise<Clash[]> {
  const spellings = names.map(spellingsOf);
  const spelled = await index.keysSpelled(sortedSet(spellings.flat()));
  const near = spellings.map((own) => sortedSet(own.flatMap((spelling) => spelled.get(spelling) ?? [])));
  const toolsUnder = await firstUnder(sortedSet(near.flat()), index);
  return names.flatMap((tool, at) =>
    (near[at] ?? [])
      .flatMap(toolsUnder)
      .flatMap((other) => {
        const likeness = likenessOf(tool, other.tool);
        return likeness ? [{ tool, likeness, other }] : [];
      })
      .sort((a, b) => RANK[a.likeness] - RANK[b.likeness])
      .slice(0, 1),
  );
}

/** `servers` is how many neighbours to name at each step of a path. */
export async function findNeighbours(
  catalogue: Catalogue,
  tools: readonly ObservedTool[],
  index: ToolIndex,
  servers: number,
  mentionedNames = namesMentionedIn(catalogue),
): Promise<Neighbours> {
  const mentioned = mentionedNames.map(nameKey);
  const can = LEGS.filter((leg) => toolsThatCan(tools, leg).length > 0);
  const did = LEGS.filter((leg) => provenTools(tools, leg).length > 0);
  const legs = await holdersBeside(can, legKey, index, servers);
  const proven = await holdersBeside(did, provenKey, index, servers);
  return {
    legs: LEGS.every((leg) => can.includes(leg) || legs[leg].length > 0) ? legs : perLeg(() => []),
    ...(confirmsPath((leg) => did.includes(leg) || proven[leg].length > 0) && { proven }),
    clashes: await findClashes(
      tools.map(({ tool }) => tool),
      index,
    ),
    named: mentioned.flatMap(await firstUnder(mentioned, index)),
  };
}
