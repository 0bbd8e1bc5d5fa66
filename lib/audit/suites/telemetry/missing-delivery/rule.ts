import { finding } from '../../finding';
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
      .map(({ name }) =>
        finding(`source:${name}`, 'medium', `${name} has delivered nothing for longer than it may.`, { Source: name }),
      );
  },
});
