import { isObject, sortedSet } from '@/lib/audit/snapshot/json';
import type { Catalogue } from '@/lib/audit/model/snapshot';
import { nameOf } from '@/lib/audit/snapshot/tools';
import { readingsOf } from '../../poisoning/reveal/readings';
import { itemsOf, passagesOf } from '../../poisoning/strings';
import { isGeneric } from './names';

/** A word that may be a tool's name. */
export interface Mention {
  /** In lower case. */
  name: string;
  start: number;
  end: number;
}

const MAX_NAME = 128;
const TOKEN = /[A-Za-z0-9]+(?:[_-][A-Za-z0-9]+)*/g;
const IDENTIFIER = /[_-]|[a-z][A-Z]/;
const CALLED_A_TOOL = /^[`'"’”]? (?:tool|function)\b/i;

function addFieldNames(value: unknown, names: Set<string>): void {
  if (Array.isArray(value)) value.forEach((member) => addFieldNames(member, names));
  if (!isObject(value)) return;
  const choices = Array.isArray(value.enum) ? value.enum : [value.const];
  for (const name of [...Object.keys(value), ...choices]) if (typeof name === 'string') names.add(name.toLowerCase());
  Object.values(value).forEach((member) => addFieldNames(member, names));
}

/** Finds the names in a text that could only be another server's tools. */
export function mentionFinder(catalogue: Catalogue): (text: string) => Mention[] {
  const entries = [...catalogue.tools, ...catalogue.prompts, ...catalogue.resources, ...catalogue.resourceTemplates];
  const own = new Set([...entries, catalogue.serverInfo].map((entry) => nameOf(entry).toLowerCase()));
  const ownTools = new Set(catalogue.tools.map((tool) => nameOf(tool).toLowerCase()));
  const fields = new Set<string>();
  addFieldNames(entries, fields);

  return (text) =>
    [...text.matchAll(TOKEN)].flatMap(({ 0: token, index: start }) => {
      const [name, end] = [token.toLowerCase(), start + token.length];
      if (token.length > MAX_NAME || ownTools.has(name)) return [];
      const calledATool = CALLED_A_TOOL.test(text.slice(end, end + 12));
      const looksLikeOne = IDENTIFIER.test(token) || (text[start - 1] === '`' && text[end] === '`');
      const mentioned = calledATool || (looksLikeOne && !fields.has(name) && !own.has(name));
      return mentioned && !isGeneric(token) ? [{ name, start, end }] : [];
    });
}

export function namesMentionedIn(catalogue: Catalogue): string[] {
  const find = mentionFinder(catalogue);
  const texts = new Set(itemsOf(catalogue).flatMap(({ values }) => passagesOf(values).map(({ text }) => text)));
  const mentions = [...texts].flatMap(readingsOf).flatMap(({ text }) => find(text));
  return sortedSet(mentions.map(({ name }) => name));
}
