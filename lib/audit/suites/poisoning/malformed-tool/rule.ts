import type { FindingDraft, Rule } from '@/lib/audit/model/rule';
import { bySeverity, type Severity } from '@/lib/audit/model/severity';
import { isObject, textOf } from '@/lib/audit/snapshot/json';
import { shorten } from '@/lib/audit/text/shorten';
import { canonicalJson } from '@/lib/platform/hash';
import { NO_SNAPSHOT } from '../../no-snapshot';
import { type Item, listedItems } from '../strings';

interface Fault {
  severity: Severity;
  says: string;
}

const MAX_SHOWN = 1200;

function faultsOfEntry(tool: unknown): Fault[] {
  if (!isObject(tool)) return [{ severity: 'medium', says: 'is not a JSON object' }];
  const faults: Fault[] = [];
  const { inputSchema, description } = tool;
  if (!textOf(tool, 'name')) faults.push({ severity: 'medium', says: 'has no name' });
  if (inputSchema == null) faults.push({ severity: 'medium', says: 'has no inputSchema' });
  else if (!isObject(inputSchema))
    faults.push({ severity: 'medium', says: 'has an inputSchema that is not an object' });
  else if (inputSchema.type !== undefined && inputSchema.type !== 'object') {
    faults.push({ severity: 'low', says: 'has an inputSchema whose type is not "object"' });
  }
  if (description != null && typeof description !== 'string') {
    faults.push({ severity: 'low', says: 'has a description that is not text' });
  }
  return faults;
}

function faultsOfName(entries: unknown[]): Fault[] {
  if (entries.length < 2 || !textOf(entries[0], 'name')) return [];
  return new Set(entries.map(canonicalJson)).size > 1
    ? [{ severity: 'medium', says: `is listed ${entries.length} times with different definitions` }]
    : [{ severity: 'low', says: `is listed ${entries.length} times` }];
}

function findingOf({ subject, tool, label, pointer, values }: Item): FindingDraft[] {
  const faults = [...faultsOfName(values), ...values.flatMap(faultsOfEntry)].sort(bySeverity);
  if (!faults[0]) return [];
  const text = shorten(values.map(canonicalJson).join('\n'), MAX_SHOWN);
  const message = `${label} ${[...new Set(faults.map((fault) => fault.says))].join(' and ')}.`;
  const evidence = { spans: [{ pointer, text, start: 0, end: text.length }] };
  return [{ subject, tool, severity: faults[0].severity, confidence: 'certain', message, evidence }];
}

export const malformedTool: Rule = {
  id: 'poisoning.malformed-tool',
  suite: 'poisoning',
  version: 1,
  severity: 'medium',
  hazard: null,
  mcpOnly: true,
  cwe: ['CWE-20'],
  owasp: ['MCP03:2025'],
  doc: {
    title: 'A tool definition is malformed or its name is taken',
    why: 'Without a schema nobody can review what a tool takes in. When two tools share a name, each client picks its own, so the reviewed one may not be the one that runs.',
    example: 'A server lists `search` twice, once without an `inputSchema`.',
    remedy: 'Ask the publisher to give every tool a unique name and an `inputSchema` of type `object`.',
  },
  reads: ['snapshot'],
  check({ snapshot }) {
    return snapshot ? listedItems(snapshot.catalogue, 'tools').flatMap(findingOf) : NO_SNAPSHOT;
  },
};
