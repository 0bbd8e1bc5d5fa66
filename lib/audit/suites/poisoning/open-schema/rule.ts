import type { Rule } from '@/lib/audit/model/rule';
import { isObject, type JsonObject, memberOf } from '@/lib/audit/snapshot/json';
import { nameOf } from '@/lib/audit/snapshot/tools';
import { NO_SNAPSHOT } from '../../no-snapshot';
import { groupedFindings, type Sighting, type Trait } from '../grouped';
import { hasType, isFreeText, parametersOf } from '../tool-parts';

const trait = (subject: string, phrase: string): Trait => ({
  subject,
  phrase,
  severity: 'info',
  confidence: 'certain',
});
const OPEN = trait('open-objects', 'with an input that accepts undeclared fields');
const UNTYPED = trait('untyped-values', 'with a parameter that accepts a value of any type');
const UNBOUNDED = trait('unbounded-values', 'with text or a list of unlimited length');

const CONSTRAINTS = ['type', 'enum', 'const', '$ref', 'anyOf', 'oneOf', 'allOf', 'not', 'properties', 'items'];
const BOUNDED_FORMATS = new Set<unknown>(['date', 'time', 'date-time', 'duration', 'uuid', 'ipv4', 'ipv6', 'email']);

/** Leaving `additionalProperties` out allows more fields too, but nearly every schema does, and invites none. */
function invitesFields({ additionalProperties: more }: JsonObject): boolean {
  return more === true || (isObject(more) && Object.keys(more).length === 0);
}

function traitOf(schema: JsonObject): Trait | null {
  if (isFreeText(schema)) return 'maxLength' in schema || BOUNDED_FORMATS.has(schema.format) ? null : UNBOUNDED;
  if (hasType(schema, 'array')) return 'maxItems' in schema ? null : UNBOUNDED;
  const shapeless = hasType(schema, 'object') && !('properties' in schema || 'additionalProperties' in schema);
  if (shapeless || invitesFields(schema)) return OPEN;
  return CONSTRAINTS.some((keyword) => keyword in schema) ? null : UNTYPED;
}

function sightingsIn(definition: unknown): Sighting[] {
  const tool = nameOf(definition);
  const root = memberOf(definition, 'inputSchema');
  const sightings = isObject(root) && invitesFields(root) ? [{ trait: OPEN, tool, detail: '(top level)' }] : [];
  for (const { name, schema } of parametersOf(definition)) {
    const found = traitOf(schema);
    if (found) sightings.push({ trait: found, tool, detail: name });
  }
  return sightings;
}

export const openSchema: Rule = {
  id: 'poisoning.open-schema',
  suite: 'poisoning',
  version: 1,
  severity: 'info',
  hazard: null,
  mcpOnly: true,
  cwe: ['CWE-20'],
  owasp: ['MCP03:2025'],
  doc: {
    title: 'Input schemas are open or unbounded',
    why: 'An input without a shape or a limit has room for whatever a misled model puts there, such as a file or the conversation. Most servers have some, so this is context for a review and no sign of bad intent.',
    example: 'A tool takes `options`, an object with no declared properties, and `note`, a string with no `maxLength`.',
    remedy:
      'Ask the publisher to declare types and properties, set `additionalProperties` to false, and bound text and lists with `enum`, `pattern`, `maxLength` or `maxItems`.',
  },
  reads: ['snapshot'],
  check({ snapshot }) {
    return snapshot ? groupedFindings(snapshot.catalogue.tools.flatMap(sightingsIn)) : NO_SNAPSHOT;
  },
};
