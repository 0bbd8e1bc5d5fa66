import type { FindingDraft } from '@/lib/audit/model/rule';
import { counted } from '@/lib/audit/text/shorten';
import { finding } from '../../finding';
import { inspectionRule } from '../../inspection-rule';

export const coverageRule = inspectionRule('code', {
  id: 'source.coverage',
  suite: 'source',
  version: 1,
  severity: 'info',
  hazard: null,
  cwe: [],
  owasp: [],
  doc: {
    title: 'Some code was not analysed',
    why: 'The other rules speak only for the code that was read and the tool handlers that were recognised.',
    example: 'A package that starts a compiled program, or whose tools are all defined in a dependency.',
    remedy: 'Read those files, or rely on the runtime suite for them.',
  },
  check({ analysed, unanalysed, handlers }) {
    const read = Object.entries(analysed).map(([language, count]) => counted(count, `${language} file`));
    const facts = { Analysed: read.join(', ') || 'Nothing' };
    const findings: FindingDraft[] = [];
    if (handlers === 0) {
      findings.push(
        finding(
          'handlers',
          'info',
          'No tool handler was recognised in its own code, so no argument was followed.',
          facts,
        ),
      );
    }
    if (unanalysed.length > 0) {
      const total = unanalysed.reduce((sum, { count }) => sum + count, 0);
      const lists = unanalysed.map(({ reason, files, count }) => [
        reason.replace(/\.$/, ''),
        files.join(', ') + (count > files.length ? ` and ${count - files.length} more` : ''),
      ]);
      findings.push(
        finding('files', 'info', `Not analysed: ${counted(total, 'file')}.`, {
          ...facts,
          ...Object.fromEntries(lists),
        }),
      );
    }
    return findings;
  },
});
