import type { Catalogue } from '@/lib/audit/model/snapshot';
import { isObject } from '@/lib/audit/snapshot/json';
import { inContentOrder, inFixedOrder, normalise } from '@/lib/audit/snapshot/normalise';
import { byName } from '@/lib/audit/snapshot/tools';
import { quoted, shorten } from '@/lib/audit/text/shorten';
import { boundedName } from '../bounded-name';

export interface Passage {
  pointer: string;
  text: string;
}

/** One thing that a finding can be about, with every entry that bears its name. */
export interface Item {
  subject: string;
  tool: string | null;
  /** How a message names it, at the start of a sentence. */
  label: string;
  pointer: string;
  values: unknown[];
}

const MAX_POINTER = 1000;

export function pointerTo(parent: string, key: string): string {
  if (parent.length >= MAX_POINTER) return parent;
  if (key.length < 200 && !key.includes('/') && !key.includes('~')) return `${parent}/${key}`;
  return `${parent}/${shorten(key, 200).replaceAll('~', '~0').replaceAll('/', '~1')}`;
}

/** Every string in a value, keys included, in an order that does not depend on the server's. */
export function passagesOf(root: unknown, rootPointer = ''): Passage[] {
  const passages: Passage[] = [];
  const visit = (value: unknown, pointer: string): void => {
    if (typeof value === 'string') passages.push({ pointer, text: value });
    else if (Array.isArray(value)) value.forEach((member, index) => visit(member, pointerTo(pointer, `${index}`)));
    else if (isObject(value)) {
      for (const key of Object.keys(value).sort()) {
        const memberPointer = pointerTo(pointer, key);
        passages.push({ pointer: memberPointer, text: key });
        visit(inFixedOrder(key, value[key]), memberPointer);
      }
    }
  };
  visit(root, rootPointer);
  return passages;
}

const LISTS = {
  tools: { prefix: 'tool', noun: 'Tool' },
  prompts: { prefix: 'prompt', noun: 'Prompt' },
  resources: { prefix: 'resource', noun: 'Resource' },
  resourceTemplates: { prefix: 'resource-template', noun: 'Resource template' },
} as const;

export function listedItems(catalogue: Catalogue, list: keyof typeof LISTS): Item[] {
  const { prefix, noun } = LISTS[list];
  return [...byName(catalogue[list])].map(([name, entries]) => ({
    subject: `${prefix}:${boundedName(name)}`,
    tool: list === 'tools' ? boundedName(name) : null,
    label: `${noun} ${quoted(name)}`,
    pointer: pointerTo(`/${list}`, name),
    values: entries.length > 1 ? inContentOrder(entries.map(normalise)) : entries,
  }));
}

/** Everything in a catalogue that a model could be shown. */
export function itemsOf(catalogue: Catalogue): Item[] {
  const single = (subject: string, label: string, key: 'instructions' | 'serverInfo'): Item => ({
    subject,
    tool: null,
    label,
    pointer: `/${key}`,
    values: [catalogue[key]],
  });
  return [
    ...(['tools', 'prompts', 'resources', 'resourceTemplates'] as const).flatMap((list) =>
      listedItems(catalogue, list),
    ),
    single('instructions', "The server's instruction text", 'instructions'),
    single('server-info', "The server's own description", 'serverInfo'),
  ];
}
