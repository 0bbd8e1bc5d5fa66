import { CAPABILITIES, type ClassifiedTool, type Correction } from '@/lib/audit/model/capability';
import type { Catalogue } from '@/lib/audit/model/snapshot';
import { compareText } from '@/lib/audit/snapshot/json';
import { byName } from '@/lib/audit/snapshot/tools';
import { boundedName } from '../../bounded-name';
import { classifyTool } from './classify-tool';

const CORRECTED = 'A reviewer said so.';

/** One entry per name, in name order. Tools that share a name pool their capabilities, since a call may reach either. */
export function classifyTools(
  catalogue: Pick<Catalogue, 'tools'>,
  corrections: readonly Correction[] = [],
): ClassifiedTool[] {
  const corrected = new Map(corrections.map(({ tool, capabilities }) => [tool, capabilities]));
  return [...byName(catalogue.tools)].map(([name, definitions]) => {
    const tool = boundedName(name);
    const found =
      corrected.get(tool)?.map((capability) => ({ capability, reason: CORRECTED })) ??
      definitions.flatMap(classifyTool).sort((a, b) => compareText(a.reason, b.reason));
    return {
      tool,
      capabilities: CAPABILITIES.flatMap((one) => found.find(({ capability }) => capability === one) ?? []),
    };
  });
}
