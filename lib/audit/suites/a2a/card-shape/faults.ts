import { skillsById } from '@/lib/audit/card/card-catalogue';
import { addressOf, interfacesOf, listOf, requirementsOf, schemesOf, type Card } from '@/lib/audit/card/read-card';
import { isObject, memberOf, textOf } from '@/lib/audit/snapshot/json';
import { quoted } from '../../drift/change';

export interface Fault {
  severity: 'medium' | 'low';
  says: string;
}

const when = (holds: boolean, severity: Fault['severity'], says: string): Fault[] =>
  holds ? [{ severity, says }] : [];

/** Protobuf's JSON leaves an empty list out, so a missing one is a lesser fault than one of another type. */
function listFaults(holder: unknown, key: string, owner: string): Fault[] {
  const list = memberOf(holder, key);
  if (list === undefined || list === null) return [{ severity: 'low', says: `${owner} has no \`${key}\`` }];
  const isWords = Array.isArray(list) && list.every((member) => typeof member === 'string');
  return when(!isWords, 'medium', `${owner} has a \`${key}\` that is not a list of text`);
}

function textFaults(holder: unknown, keys: string[], owner: string): Fault[] {
  return keys.flatMap((key) => {
    const severity = key === 'description' && memberOf(holder, key) === '' ? 'low' : 'medium';
    return when(!textOf(holder, key), severity, `${owner} has no \`${key}\``);
  });
}

function interfaceFaults(card: Card): Fault[] {
  const interfaces = interfacesOf(card);
  return [
    ...when(interfaces.length === 0, 'medium', 'The card names no endpoint in `supportedInterfaces` or `url`'),
    ...listOf(card, 'supportedInterfaces').flatMap((entry) =>
      textFaults(entry, ['url', 'protocolBinding', 'protocolVersion'], 'An interface'),
    ),
    ...interfaces.flatMap((entry) => when(!addressOf(entry), 'medium', `${quoted(entry.url)} is not a full address`)),
  ];
}

function skillFaults(card: Card): Fault[] {
  if (!Array.isArray(card.skills)) return [{ severity: 'medium', says: 'The card has no list of `skills`' }];
  return [...skillsById(card)].flatMap(([id, skills]) => [
    ...when(skills.length > 1, 'medium', `${skills.length} skills have the id ${quoted(id)}`),
    ...skills.flatMap((skill) => [
      ...textFaults(skill, ['id', 'name', 'description'], `Skill ${quoted(id)}`),
      ...listFaults(skill, 'tags', `Skill ${quoted(id)}`),
    ]),
  ]);
}

function securityFaults(card: Card): Fault[] {
  const schemes = schemesOf(card);
  const defined = new Set(schemes.map(({ name }) => name));
  const required = [card, ...listOf(card, 'skills')].flatMap(requirementsOf).flat();
  return [
    ...schemes.flatMap(({ name, type }) => when(!type, 'medium', `The security scheme ${quoted(name)} has no type`)),
    ...required.flatMap(([name]) =>
      when(!defined.has(name), 'medium', `The security scheme ${quoted(name)} is required but not defined`),
    ),
  ];
}

export function faultsOf(card: Card): Fault[] {
  return [
    ...textFaults(card, ['name', 'description', 'version'], 'The card'),
    ...when(!isObject(card.capabilities), 'medium', 'The card has no `capabilities`'),
    ...['defaultInputModes', 'defaultOutputModes'].flatMap((key) => listFaults(card, key, 'The card')),
    ...interfaceFaults(card),
    ...skillFaults(card),
    ...securityFaults(card),
  ];
}
