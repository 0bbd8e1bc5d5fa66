import { decode } from '@/lib/audit/import/document/decode';
import { IMPORT_LIMITS } from '@/lib/audit/import/limits';
import { readSarif, type ImportedScan } from '@/lib/audit/import/sarif/read-sarif';
import type { RuleResult } from '@/lib/audit/model/rule';
import { FAILING_SEVERITIES } from '@/lib/audit/model/severity';
import { AppError } from '@/lib/platform/errors';
import { readInput } from '../io/read-input';

/** What others have written about the audited server. */
export interface OutsideEvidence {
  vendorSbom?: string;
  imported: RuleResult[];
}

const SBOM_BYTES = 50 * 1024 ** 2;

function resultOf({ rule, findings, gap }: ImportedScan): RuleResult {
  const fails = findings.some(({ severity }) => FAILING_SEVERITIES.includes(severity));
  const outcome = fails ? 'fail' : gap ? 'skipped' : 'pass';
  return { rule, suite: 'source', ruleVersion: 1, inputDigest: '', outcome, reason: gap, exhaustive: !gap, findings };
}

export async function readOutsideEvidence(
  { sbom, importSarif = [] }: { sbom?: string; importSarif?: string[] },
  servers: number,
): Promise<OutsideEvidence> {
  if (servers > 1 && (sbom !== undefined || importSarif.length > 0)) {
    throw new AppError('invalid', '--sbom and --import-sarif are about one server. Audit the targets one by one.');
  }
  const scans = await Promise.all(importSarif.map((file) => readInput(file, file, IMPORT_LIMITS.bytes, readSarif)));
  const vendorSbom = sbom === undefined ? undefined : await readInput(sbom, `the SBOM ${sbom}`, SBOM_BYTES, decode);
  return { vendorSbom, imported: scans.flat().map(resultOf) };
}
