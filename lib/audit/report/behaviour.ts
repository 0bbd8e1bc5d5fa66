import { isBehaviour, type Observed } from '@/lib/audit/model/behaviour';
import { footprintOf } from '@/lib/audit/suites/runtime/footprint';
import { renderJson } from './json';
import type { ReportedBehaviour } from './report';

export function summariseBehaviour(observed: Observed | undefined): ReportedBehaviour | null {
  if (!isBehaviour(observed)) return null;
  const calls = observed.steps.filter(({ call }) => call).length;
  return { ...footprintOf(observed), calls, tools: observed.tools };
}

/** Every step of every server, which is too much for a report. */
export function renderBehaviour(audited: readonly { name: string; behaviour?: Observed }[]): string {
  const servers = audited.map(({ name, behaviour }) => ({
    name,
    behaviour: isBehaviour(behaviour) ? behaviour : null,
  }));
  return renderJson({ servers });
}
