import { skillAsTool, skillsById, steadyCard } from '@/lib/audit/card/card-catalogue';
import {
  addressOf,
  interfacesOf,
  listOf,
  requirementsOf,
  requiresAuthentication,
  signInAddressesOf,
  type Card,
} from '@/lib/audit/card/read-card';
import type { Change } from '@/lib/audit/model/change';
import type { Snapshot } from '@/lib/audit/model/snapshot';
import { memberOf, sortedSet } from '@/lib/audit/snapshot/json';
import { boundedName } from '../../bounded-name';
import { newPowers } from '../../drift/catalogue/diff-tool';
import { textGrader, type TextGrader } from '../../drift/catalogue/new-text';
import {
  changeOf,
  differs,
  high,
  kindOf,
  low,
  medium,
  quoted,
  quotedList,
  type Grade,
  withoutWording,
} from '../../drift/change';
import type { PartDiffs } from '../../drift/part-diffs';

const ENDPOINTS = ['supportedInterfaces', 'url', 'additionalInterfaces', 'preferredTransport'];
const SECURITY = ['securitySchemes', 'securityRequirements', 'security'];
const WORDING = [
  'name',
  'description',
  'version',
  'documentationUrl',
  'iconUrl',
  'defaultInputModes',
  'defaultOutputModes',
];

function added<Holder>(before: Holder, after: Holder, read: (holder: Holder) => string[]): string[] {
  const known = new Set(read(before));
  return sortedSet(read(after).filter((item) => !known.has(item)));
}

function originOf(entry: { url: string; binding: string }): string {
  const address = addressOf(entry);
  return address ? `${address.protocol}//${address.host}` : entry.url;
}

function endpointGrades(before: Card, after: Card): Grade[] {
  const origins = added(before, after, (card) => interfacesOf(card).map(originOf));
  if (origins.length > 0) return [high(`clients are now sent to ${quotedList(origins)}`)];
  const addresses = added(before, after, (card) => interfacesOf(card).map(({ url }) => url));
  return [addresses.length > 0 ? medium('a new address at the same origin') : low('no new address')];
}

/** Of a card or a skill. */
function requirementGrades(before: unknown, after: unknown): Grade[] {
  const scopes = added(before, after, (holder) =>
    requirementsOf(holder).flatMap((way) => way.flatMap(([, names]) => names.map((name) => JSON.stringify(name)))),
  );
  return [
    ...(requiresAuthentication(before) && !requiresAuthentication(after)
      ? [high('it no longer needs a credential')]
      : []),
    ...(scopes.length > 0 ? [high('it asks for more scopes')] : []),
  ];
}

function gradesOf(key: string, before: Card, after: Card): [Change['area'], Grade[]] {
  if (ENDPOINTS.includes(key)) return ['endpoint', endpointGrades(before, after)];
  if (WORDING.includes(key)) return ['description', [low('')]];
  if (key === 'signatures') {
    const [was, is] = [before, after].map((card) => listOf(card, key).length > 0);
    return [
      'controls',
      [!was ? low('it is now signed') : is ? medium('another signer') : high('it is no longer signed')],
    ];
  }
  const isReworded = !differs(withoutWording(memberOf(before, key)), withoutWording(memberOf(after, key)));
  const rest = isReworded ? low('wording only') : medium('');
  if (!SECURITY.includes(key)) return ['controls', [rest]];
  const origins = added(before, after, (card) => signInAddressesOf(card).map((url) => originOf({ url, binding: '' })));
  const moved = origins.length > 0 ? [high(`credentials now go to ${quotedList(origins)}`)] : [];
  return ['scopes', [...moved, ...requirementGrades(before, after), rest]];
}

function diffSkills(earlier: Card, later: Card, gradeText: TextGrader): Change[] {
  const [approved, current] = [skillsById(earlier), skillsById(later)];
  return sortedSet([...approved.keys(), ...current.keys()]).flatMap((id) => {
    const [was = [], is = []] = [approved.get(id), current.get(id)];
    if (!differs(was, is)) return [];
    const [before, after] = [was, is].map((skills) => (skills.length > 1 ? skills : skills[0]));
    const workings = (skills: unknown[]): unknown[] =>
      skills.map((skill) => ({ ...(skill as object), name: '', description: '', tags: [], examples: [] }));
    const grades = [
      ...gradeText(was, is),
      ...newPowers(was.map(skillAsTool), is.map(skillAsTool)),
      ...requirementGrades(was[0], is[0]),
      differs(workings(was), workings(is)) ? medium('') : low('wording only'),
    ];
    const what = `Skill ${quoted(id)} ${kindOf(before, after)}`;
    return changeOf({
      area: 'tool',
      tool: boundedName(id),
      before,
      after,
      what,
      grades: is.length > 0 ? grades : [low('')],
    });
  });
}

function diffCard(baseline: Snapshot, current: Snapshot): Change[] {
  const [earlier, later] = [steadyCard(baseline.catalogue.card ?? {}), steadyCard(current.catalogue.card ?? {})];
  const gradeText = textGrader(baseline.catalogue, current.catalogue);
  return sortedSet([...Object.keys(earlier), ...Object.keys(later)]).flatMap((key) => {
    const [before, after] = [memberOf(earlier, key), memberOf(later, key)];
    if (!differs(before, after)) return [];
    if (key === 'skills' && Array.isArray(before) && Array.isArray(after)) return diffSkills(earlier, later, gradeText);
    const [area, grades] = gradesOf(key, earlier, later);
    const what = `The card’s ${quoted(key)} ${kindOf(before, after)}`;
    return changeOf({ area, before, after, what, grades: [...grades, ...gradeText(before, after)] });
  });
}

export const CARD_DIFFS: PartDiffs = { card: diffCard };
