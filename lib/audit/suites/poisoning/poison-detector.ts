import type { Catalogue } from '@/lib/audit/model/snapshot';
import { detectHiddenText } from './hidden-text/detect';
import { instructionDetector } from './injected-instructions/detect';
import type { Detector } from './signal';

/** Finds both instructions and hidden text, for the rules of other suites. */
export function poisonDetector(catalogue: Pick<Catalogue, 'tools'>, withDoubts = false): Detector {
  const instructions = instructionDetector(catalogue, withDoubts);
  return (text, pointer, entry) => [...instructions(text, pointer, entry), ...detectHiddenText(text)];
}
