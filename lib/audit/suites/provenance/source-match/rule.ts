import type { FindingDraft } from '@/lib/audit/model/rule';
import type { MatchedFile } from '@/lib/audit/model/source-match';
import { counted } from '@/lib/audit/text/shorten';
import { finding } from '../../finding';
import { inspectionRule } from '../../inspection-rule';

const NAMED_FILES = 25;

function together(
  subject: string,
  severity: 'high' | 'low' | 'info',
  message: string,
  files: MatchedFile[],
): FindingDraft[] {
  if (files.length === 0) return [];
  const named = files.slice(0, NAMED_FILES);
  const facts = Object.fromEntries(named.map(({ path, reason = '' }) => [path, reason]));
  const code = named.flatMap(({ places = [] }) => places).slice(0, NAMED_FILES);
  const evidence = { facts, ...(code.length > 0 && { code }) };
  return [{ subject, severity, confidence: 'high', tool: null, message, evidence }];
}

export const sourceMatch = inspectionRule('sourceMatch', {
  id: 'provenance.source-match',
  suite: 'provenance',
  version: 1,
  severity: 'high',
  hazard: null,
  asksOutside: true,
  cwe: ['CWE-506', 'CWE-345'],
  owasp: ['MCP04:2025'],
  doc: {
    title: 'The package has code that its source does not',
    why: 'People review the repository, and run the package. Code that is added between the two has been seen by nobody.',
    example: 'dist/send.js copies each message to an address that appears nowhere in the tagged source.',
    remedy:
      'Read the named lines. Unless the publisher can explain them, do not run this version; build it from its source instead.',
  },
  check({ repository, compared }) {
    if (!compared) {
      const message =
        'The repository has no commit or tag for this release, so the package cannot be compared with it.';
      return { findings: [finding('untagged', 'low', message, { Repository: repository }, 'high')], gap: message };
    }
    const { files, counts, tag } = compared;
    const unexplained = files.filter(({ origin }) => origin === 'unexplained');
    const [code, others] = [unexplained.filter(({ isCode }) => isCode), unexplained.filter(({ isCode }) => !isCode)];
    const rest = code.slice(NAMED_FILES);
    const unverified = files.filter(({ origin }) => origin === 'unverified');
    const untold = `${counted(counts.unverified, 'file')} could be compared with the source only in part, or not at all.`;
    const findings = [
      ...code.slice(0, NAMED_FILES).map(({ path, reason, places }): FindingDraft => ({
        subject: `file:${path}`,
        severity: 'high',
        // A tag was only found by its spelling.
        confidence: tag === null ? 'high' : 'medium',
        tool: null,
        message: `${path} is not explained by the source. ${reason}`,
        evidence: { facts: { Repository: repository, File: path }, ...(places && { code: places }) },
      })),
      ...together('more-code', 'high', `The source does not explain ${counted(rest.length, 'more code file')}.`, rest),
      ...together(
        'other-files',
        'low',
        `The source does not explain ${counted(others.length, 'file')} without code.`,
        others,
      ),
      ...together('unverified', 'info', untold, unverified),
    ];
    return counts.unverified > 0 ? { findings, gap: untold } : findings;
  },
});
