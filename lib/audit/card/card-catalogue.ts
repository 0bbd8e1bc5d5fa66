import type { Catalogue } from '@/lib/audit/model/snapshot';
import { groupBy, isObject, memberOf, textOf } from '@/lib/audit/snapshot/json';
import { inContentOrder } from '@/lib/audit/snapshot/normalise';
import { UNNAMED } from '@/lib/audit/snapshot/tools';
import { listOf, type Card } from './read-card';

/** Lists whose order means nothing. That of the interfaces does: clients take the first that they can. */
const SETS = new Set('skills tags inputModes outputModes defaultInputModes defaultOutputModes list'.split(' '));

function withSetsSorted(value: unknown, key = ''): unknown {
  if (Array.isArray(value)) {
    const members = value.map((member) => withSetsSorted(member));
    return SETS.has(key) ? inContentOrder(members) : members;
  }
  if (!isObject(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([name, member]) => [name, withSetsSorted(member, name)]));
}

function keyIdOf(signature: unknown): string | null {
  try {
    const encoded = textOf(signature, 'protected') ?? '';
    return textOf(JSON.parse(atob(encoded.replaceAll('-', '+').replaceAll('_', '/'))), 'kid');
  } catch {
    return null;
  }
}

/** The card as it is hashed, compared and judged. Of a signature only the signer counts: its bytes vary by request. */
export function steadyCard(card: Card): Card {
  const steady = withSetsSorted(card) as Card;
  if (!Array.isArray(card.signatures)) return steady;
  const signatures = card.signatures.map((signature: unknown) => {
    if (!isObject(signature)) return signature;
    const { protected: _header, signature: _bytes, ...rest } = signature;
    return { ...rest, signedWith: keyIdOf(signature) };
  });
  return { ...steady, signatures: inContentOrder(signatures) };
}

function skillIdOf(skill: unknown): string {
  return textOf(skill, 'id') ?? textOf(skill, 'name') ?? UNNAMED;
}

export function skillsById(card: Card): Map<string, unknown[]> {
  return groupBy(listOf(card, 'skills'), skillIdOf);
}

/** What reviews and approvals need of a skill. It takes no annotations: a card cannot make a skill read-only. */
export function skillAsTool(skill: unknown): Record<string, unknown> {
  const shown = { title: 'name', description: 'description', tags: 'tags', examples: 'examples' };
  const members = Object.entries(shown).map(([name, key]) => [name, memberOf(skill, key)] as const);
  return { name: skillIdOf(skill), ...Object.fromEntries(members.filter(([, member]) => member !== undefined)) };
}

/** An agent as a catalogue: the card itself, and its skills in the place of tools. */
export function catalogueOfCard(card: Card): Catalogue {
  const { skills, signatures: _, ...serverInfo } = steadyCard(card);
  const tools = Array.isArray(skills) ? skills.map(skillAsTool) : [];
  return { tools, prompts: [], resources: [], resourceTemplates: [], instructions: null, serverInfo, card };
}
