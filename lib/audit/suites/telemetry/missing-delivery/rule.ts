import type { FindingDraft } from '@/lib/audit/model/rule';
import { telemetryRule } from '../telemetry-rule';

export const missingDelivery = telemetryRule({
  id: 'telemetry.missing-delivery',
  version: 1,
  severity: 'medium',
  hazard: null,
  cwe: ['CWE-778'],
  owasp: [],
  doc: {
    title: 'Its gateway has stopped sending events',
    why: 'Without events, no other telemetry rule can see anything, and a clean record means nothing.',
    example: 'The log forwarder’s API token expired.',
    remedy: 'Repair the forwarder. If it is only idle, have it send empty batches. It resolves with the next batch.',
  },
  check({ sources }) {
    if (sources.length === 0) return { notApplicable: 'No other gateway sends its events.' };
    return sources
      .filter(({ silent }) => silent)
      .map(({ name }): FindingDraft => ({
        ...{ subject: `source:${name}`, severity: 'medium', confidence: 'certain', tool: null },
        message: `${name} has delivered nothing for longer than it may.`,
        evidence: { facts: { Source: name } },
      }));
  },
});
