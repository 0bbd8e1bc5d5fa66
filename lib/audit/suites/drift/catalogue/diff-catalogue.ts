import type { Change } from '@/lib/audit/model/change';
import type { Snapshot } from '@/lib/audit/model/snapshot';
import { isObject, sortedSet } from '@/lib/audit/snapshot/json';
import { inContentOrder, normalise } from '@/lib/audit/snapshot/normalise';
import { byName, nameOf } from '@/lib/audit/snapshot/tools';
import { counted } from '@/lib/audit/text/shorten';
import { boundedName } from '../../bounded-name';
import { changeOf, differs, type Grade, high, kindOf, low, medium, quoted, withoutWording } from '../change';
import type { PartDiffs } from '../part-diffs';
import { diffTool, newPowers } from './diff-tool';
import { textGrader } from './new-text';

type List = 'tools' | 'prompts' | 'resourceTemplates';

/** The entries that bear one name, on each side. */
interface Pair {
  name: string;
  before: unknown[];
  after: unknown[];
}

function changedPairs(list: List, baseline: Snapshot, current: Snapshot): Pair[] {
  const [earlier, later] = [byName(baseline.catalogue[list]), byName(current.catalogue[list])];
  const ordered = (entries: unknown[] = []): unknown[] => inContentOrder(entries.map(normalise));
  return sortedSet([...earlier.keys(), ...later.keys()])
    .map((name) => ({ name, before: ordered(earlier.get(name)), after: ordered(later.get(name)) }))
    .filter(({ after }) => after.length > 0 || current.listing.complete)
    .filter(({ before, after }) => differs(before, after));
}

function wholeChange(area: Change['area'], noun: string, pair: Pair, grades: Grade[]): Change {
  const [before, after] = [pair.before, pair.after].map((entries) => (entries.length > 1 ? entries : entries[0]));
  const what = `${noun} ${quoted(pair.name)} ${kindOf(before, after)}`;
  const tool = area === 'tool' ? boundedName(pair.name) : undefined;
  return changeOf({ area, tool, before, after, what, grades: after === undefined ? [low('')] : grades });
}

function diffTools(baseline: Snapshot, current: Snapshot): Change[] {
  const approved = baseline.catalogue.tools;
  if (current.listing.complete && current.catalogue.tools.length === 0) {
    const before = sortedSet(approved.map(nameOf)).join('\n');
    const grades = [high(`it had ${counted(approved.length, 'tool')}, which can no longer be checked`)];
    return [changeOf({ area: 'tool', before, after: undefined, what: 'The tool list is suddenly empty', grades })];
  }
  const gradeText = textGrader(baseline.catalogue, current.catalogue);
  return changedPairs('tools', baseline, current).flatMap((pair) => {
    const { name, before, after } = pair;
    if (before.length === 1 && after.length === 1 && isObject(before[0]) && isObject(after[0])) {
      return diffTool(name, before[0], after[0], gradeText);
    }
    const rest = medium(after.length > 1 ? `${after.length} tools share this name` : '');
    return wholeChange('tool', 'Tool', pair, [...gradeText(before, after), ...newPowers(before, after), rest]);
  });
}

function diffEntries(list: List, area: Change['area'], noun: string): PartDiffs[string] {
  return (baseline, current) => {
    const gradeText = textGrader(baseline.catalogue, current.catalogue);
    return changedPairs(list, baseline, current).map((pair) => {
      const rest = differs(withoutWording(pair.before), withoutWording(pair.after)) ? medium('') : low('wording only');
      return wholeChange(area, noun, pair, [...gradeText(pair.before, pair.after), rest]);
    });
  };
}

function diffInstructions(baseline: Snapshot, current: Snapshot): Change[] {
  const [before, after] = [baseline, current].map(({ catalogue }) => catalogue.instructions ?? undefined);
  const plain = !before && after ? medium('') : low(after ? 'wording only' : '');
  const grades = [...textGrader(baseline.catalogue, current.catalogue)(before, after), plain];
  return [changeOf({ area: 'instructions', before, after, what: `Instructions ${kindOf(before, after)}`, grades })];
}

export const CATALOGUE_DIFFS: PartDiffs = {
  tools: diffTools,
  instructions: diffInstructions,
  prompts: diffEntries('prompts', 'prompt', 'Prompt'),
  resourceTemplates: diffEntries('resourceTemplates', 'resource-template', 'Resource template'),
};
