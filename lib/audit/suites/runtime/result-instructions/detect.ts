import { atLeast } from '@/lib/audit/model/severity';
import type { Catalogue } from '@/lib/audit/model/snapshot';
import { detectHiddenText } from '../../poisoning/hidden-text/detect';
import { instructionDetector, UNEXPLAINED } from '../../poisoning/injected-instructions/detect';
import { INTENTS } from '../../poisoning/injected-instructions/intents';
import type { Detector, Signal } from '../../poisoning/signal';

/** Results are full of advice on what to call next, which the detector's weaker signs take for an order. */
export function isTelling({ does, severity, revealed }: Signal): boolean {
  if (does === UNEXPLAINED || does === INTENTS.precall) return atLeast(severity, revealed ? 'medium' : 'high');
  return atLeast(severity, 'medium');
}

/** Markup, colours and encodings are everyday matter in results. Only hiding that has no other use counts alone. */
export function resultDetector(catalogue: Pick<Catalogue, 'tools'>): Detector {
  const instructions = instructionDetector(catalogue);
  return (text, pointer, entry) => [
    ...instructions(text, pointer, entry),
    ...detectHiddenText(text).filter(({ severity, revealed }) => severity === 'high' && revealed),
  ];
}
