import type { Code } from '@/lib/audit/model/code';
import type { FindingDraft, PartlyChecked } from '@/lib/audit/model/rule';
import { counted } from '@/lib/audit/text/shorten';

/** The findings, with what was missed if some of the server's code could not be analysed. */
export function withGap({ unanalysed, cutShort }: Code, findings: FindingDraft[]): FindingDraft[] | PartlyChecked {
  const missed = unanalysed.filter(({ matters }) => matters);
  const gaps = missed.map(
    ({ count, files, reason }) => `${counted(count, 'file')} not analysed, such as ${files[0]}. ${reason}`,
  );
  if (cutShort) gaps.push(cutShort);
  return gaps.length > 0 ? { findings, gap: gaps.join(' ') } : findings;
}
