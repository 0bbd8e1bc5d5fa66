import { type BehaviourEvent, PROBE_KINDS } from '@/lib/audit/model/behaviour';
import type { FindingDraft } from '@/lib/audit/model/rule';
import { bySeverity, type Confidence, confidenceSchema, type Severity } from '@/lib/audit/model/severity';
import { quoted, shorten } from '@/lib/audit/text/shorten';
import { boundedName } from '../../bounded-name';
import { factsOf, firstOfEach, listed } from '../sightings';
import type { Trial } from './trials';

/** What one trial showed. */
export interface Proof {
  trial: Pick<Trial, 'step' | 'call'> & Partial<Pick<Trial, 'probe' | 'purpose'>>;
  event: BehaviourEvent | undefined;
  severity: Severity;
  confidence: Confidence;
  /** The message, from after the tool's name. It is given the parameters that showed the same. */
  says(parameters: string): string;
  facts?: Record<string, string>;
}

export const FOR_THE_WORKSHEET = 'That is its stated purpose: record it as a capability in the worksheet.';

const doubtOf = ({ confidence }: Proof): number => confidenceSchema.options.indexOf(confidence);

function findingOf(best: Proof, all: Proof[]): FindingDraft {
  const { step, call, probe } = best.trial;
  const labels = all.flatMap(({ trial, says }) =>
    trial.call.tool === call.tool && trial.purpose && says('') === best.says('') ? [quoted(trial.purpose.label)] : [],
  );
  return {
    subject: `tool:${boundedName(call.tool)}`,
    severity: best.severity,
    confidence: best.confidence,
    tool: boundedName(call.tool),
    message: `Tool ${quoted(call.tool)} ${best.says(listed([...new Set(labels)]))}`,
    evidence: {
      facts: {
        ...factsOf(step, best.event),
        Network: call.internet === 'failing' ? 'Failing' : 'Answering',
        ...(probe && {
          Probe: `${PROBE_KINDS[probe.kind]} (${probe.variant}) in ${shorten(probe.parameter, 200) || 'the arguments'}`,
        }),
        ...best.facts,
      },
    },
  };
}

/** One finding for each tool, from its worst and surest proof. Among equals the earliest wins, as it is always made. */
export function findingsOf(proofs: Proof[]): FindingDraft[] {
  const ranked = proofs.toSorted((a, b) => bySeverity(a, b) || doubtOf(a) - doubtOf(b));
  return firstOfEach(ranked, ({ trial }) => trial.call.tool).map((best) => findingOf(best, ranked));
}
