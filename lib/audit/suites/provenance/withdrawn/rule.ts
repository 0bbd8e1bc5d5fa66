import { finding } from '../../finding';
import { labelOf, listingRule } from '../release-rule';

export const withdrawn = listingRule(
  {
    id: 'provenance.withdrawn',
    severity: 'critical',
    cwe: ['CWE-1104'],
    doc: {
      title: 'It is deprecated, yanked or removed',
      why: 'A withdrawn version gets no fixes, and is often withdrawn for a flaw. An index quarantines a project that it holds to be unsafe, which is critical.',
      example: 'The registry says "No longer supported. Use notes-mcp."',
      remedy: 'Read the notice, and move to the version or package that replaces it.',
    },
  },
  ({ withdrawn, hashes }, release) => {
    const label = labelOf(release);
    if (withdrawn) {
      const { how, reason } = withdrawn;
      const message = `${label} is ${how}${reason ? `: ${reason}` : '.'}`;
      return [finding(how, how === 'quarantined' ? 'critical' : 'medium', message, { notice: reason })];
    }
    return hashes
      ? []
      : [finding('removed', 'medium', `The registry no longer has ${label}.`, { hash: release.hash }, 'high')];
  },
);
