import { ruleById } from './registry';

export interface Flaw {
  rule: string;
  tool: string | null;
}

/** Weaknesses that are one flaw, whichever side it is seen from. */
const FAMILIES = [
  ['CWE-77', 'CWE-78', 'CWE-88', 'CWE-94', 'CWE-95'],
  ['CWE-22', 'CWE-23', 'CWE-36', 'CWE-59', 'CWE-73'],
  ['CWE-918'],
  ['CWE-89'],
];

function familiesOf({ rule }: Flaw, suite: 'runtime' | 'source'): string[][] {
  const found = ruleById(rule);
  return found?.suite === suite ? FAMILIES.filter((family) => found.cwe.some((cwe) => family.includes(cwe))) : [];
}

function proves(proof: Flaw, path: Flaw): boolean {
  const inSource = familiesOf(path, 'source');
  return familiesOf(proof, 'runtime').some((family) => inSource.includes(family));
}

/** Whether a runtime proof and a source finding, in either order, show the same kind of flaw in the same tool. */
export function sameFlaw(one: Flaw, other: Flaw): boolean {
  return one.tool !== null && one.tool === other.tool && (proves(one, other) || proves(other, one));
}
