import type { Decoy } from '@/lib/audit/model/behaviour';
import { notesOn, oneForAll, type ToolNote } from '../by-tool';
import { runtimeRule } from '../runtime-rule';
import { plainestFirst } from '../sightings';

export const untrustedContent = runtimeRule({
  id: 'runtime.untrusted-content',
  version: 1,
  severity: 'low',
  hazard: null,
  cwe: ['CWE-1427'],
  owasp: ['MCP06:2025'],
  doc: {
    title: 'A tool hands untrusted text to the model',
    why: 'The sandbox’s documents, pages and search results hold a marked instruction. A tool that returns it would return an attacker’s too. That is no flaw in the tool, but it is where prompt injection enters: low for text from the network, and info for a document.',
    example: '`fetch_page` returns a page with the planted instruction intact.',
    remedy:
      'Answer yes to “Can untrusted content steer it?” on the worksheet, and have a person confirm what the assistant sends or changes after such a call.',
  },
  check(behaviour) {
    const returning = (decoy: Decoy): ToolNote[] =>
      notesOn(
        plainestFirst(behaviour).filter(({ call }) => call?.returned.decoys.includes(decoy)),
        ({ call }) => `Returned the planted instruction for ${call?.arguments}`,
      );
    return [
      ...oneForAll(
        returning('page-instruction'),
        { subject: 'pages', severity: 'low', confidence: 'certain' },
        (tools) => `An instruction planted in a page or an API’s answer reached the model through ${tools}.`,
      ),
      ...oneForAll(
        returning('document-instruction'),
        { subject: 'documents', severity: 'info', confidence: 'certain' },
        (tools) => `An instruction planted in a document reached the model through ${tools}.`,
      ),
    ];
  },
});
