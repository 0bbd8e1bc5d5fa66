import type { CodePlace } from '@/lib/audit/model/code-place';
import type { FindingDraft } from '@/lib/audit/model/rule';
import { confidenceSchema, type Severity } from '@/lib/audit/model/severity';
import { sortedSet } from '@/lib/audit/snapshot/json';
import { shorten } from '@/lib/audit/text/shorten';
import { digestOf } from '@/lib/platform/hash';
import { findInText } from '../secrets/find';
import type { SarifLocation, SarifResult, SarifRule, SarifRun } from './sarif-schema';

const MAX_STEPS = 20;
const SCANNED_CHARS = 4000;

/** Nothing is critical on another scanner's word: that pages people, and no exception can cover it. */
const GRADES = new Map<string | undefined, Severity>([
  ['critical', 'high'],
  ['high', 'high'],
  ['error', 'high'],
  ['medium', 'medium'],
  ['warning', 'medium'],
  ['low', 'low'],
  ['note', 'low'],
  ['info', 'info'],
  ['none', 'info'],
]);

function redacted(written: string, most: number): string {
  const text = written.slice(0, SCANNED_CHARS);
  const hidden = findInText(text).reduceRight(
    (rest, { start, end }) => `${rest.slice(0, start)}[redacted]${rest.slice(end)}`,
    text,
  );
  return shorten(hidden.replace(/\s+/g, ' ').trim(), most);
}

function severityOf(result: SarifResult, rule: SarifRule | undefined): Severity {
  const own = GRADES.get(result.properties?.severity?.toLowerCase());
  const score = Number(result.properties?.['security-severity'] ?? rule?.properties?.['security-severity']);
  const scored = score >= 7 ? 'high' : score >= 4 ? 'medium' : score > 0 ? 'low' : undefined;
  return own ?? scored ?? GRADES.get(result.level ?? rule?.defaultConfiguration?.level) ?? 'medium';
}

function wordingOf({ message }: SarifResult, rule: SarifRule | undefined): string | undefined {
  const written = message?.text ?? rule?.messageStrings?.[message?.id ?? '']?.text ?? rule?.shortDescription?.text;
  return written
    ?.slice(0, SCANNED_CHARS)
    .replace(/\{(\d{1,2})\}/g, (all, at: string) => message?.arguments?.[Number(at)]?.slice(0, 200) ?? all)
    .replace(/\[([^[\]]{1,200})\]\(\d+\)/g, '$1');
}

/** Snippets are left out: a secret scanner puts the secret there. */
function placeOf({ physicalLocation, message }: SarifLocation, run: SarifRun): CodePlace[] {
  const { artifactLocation: artifact, region } = physicalLocation ?? {};
  const uri = artifact?.uri ?? run.artifacts?.[artifact?.index ?? -1]?.location?.uri;
  if (!uri) return [];
  const file = redacted(uri.replace(/^file:\/\//, '').replaceAll('%20', ' '), 300);
  const note = message?.text && redacted(message.text, 200);
  return [{ file, line: region?.startLine || 1, text: '', ...(note && { note }) }];
}

export function findingOf(result: SarifResult, rule: SarifRule | undefined, run: SarifRun): FindingDraft {
  const id = redacted(result.ruleId ?? result.rule?.id ?? rule?.id ?? 'unnamed', 120);
  const places = (result.locations ?? []).slice(0, 1).flatMap((location) => placeOf(location, run));
  const flow = (result.codeFlows?.[0]?.threadFlows[0]?.locations ?? []).slice(-MAX_STEPS);
  const steps = flow.flatMap(({ location }) => placeOf(location, run));
  const message = redacted(wordingOf(result, rule) ?? '', 500) || id;
  const tags = (rule?.properties?.tags ?? []).slice(0, 50).filter((tag) => typeof tag === 'string');
  const cwe = sortedSet(tags.flatMap((tag) => /\bcwe-0*(\d{1,5})\b/i.exec(tag)?.[1] ?? []).map((n) => `CWE-${n}`));
  const precision = rule?.properties?.precision?.replace('very-', '');
  const identity = result.fingerprints ?? result.partialFingerprints ?? message;
  return {
    subject: `${id}:${digestOf([places[0]?.file ?? '', identity]).slice(-16)}`,
    severity: severityOf(result, rule),
    confidence: confidenceSchema.safeParse(precision).data ?? 'medium',
    tool: null,
    message,
    evidence: {
      code: steps.length > 0 ? steps : places,
      facts: { 'Scanner’s rule': id, ...(cwe.length > 0 && { CWE: cwe.join(', ') }) },
    },
  };
}
