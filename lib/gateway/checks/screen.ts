import { setImmediate as nextTurn } from 'node:timers/promises';
import type { JsonObject } from '@/lib/audit/snapshot/json';
import type { Call } from '../call';
import type { Control, Denial } from '../controls';
import { chargesOfResult, limitDenial, subjectOf } from '../limits/charges';
import { ledger } from '../limits/ledger';
import { countRecords } from '../limits/measure';
import { unnotedReads } from '../limits/reads';
import { isOn, rulesOfTool, type GatewayRules } from '../rules/schemas';
import { keepOutputFields } from './output-fields';
import { scanResult } from './scan-result';
import type { Signs } from './scan-texts';

const CHECKS = [
  { kind: 'instructions', control: 'result-instructions', holds: 'instructions aimed at the model' },
  { kind: 'secrets', control: 'result-secrets', holds: 'a secret' },
] as const;

export interface Screened {
  /** When set, the result is withheld. */
  denial: Denial | null;
  /** What the caller gets. */
  result: JsonObject;
  /** The control that withheld, flagged or trimmed it. */
  control: Control | null;
  redaction: 'none' | 'flagged' | 'redacted' | 'blocked';
  records: number;
  responseBytes: number;
}

/** A result that could not be read to its end counts as one with a sure sign. */
function judge(rules: GatewayRules, signs: Signs | null): Pick<Screened, 'control' | 'denial'> {
  const raised = CHECKS.filter(({ kind, control }) => isOn(rules, control) && signs?.[kind] !== 'none');
  const blocking = raised.find(({ kind }) => rules.results[kind] === 'block' && signs?.[kind] !== 'doubt');
  if (!blocking) return { control: raised[0]?.control ?? null, denial: null };
  const why = signs
    ? `it holds ${blocking.holds}. Tell the server’s owner`
    : 'it could not be checked in full. Ask for less';
  const { control } = blocking;
  return { control, denial: { control, message: `The call was made, but its result was withheld: ${why}.` } };
}

/** Takes any result, or an upstream error as `{ error }`. Rejects if the database cannot be reached. */
export async function screen(call: Call, given: JsonObject): Promise<Screened> {
  const { rules, server } = call.route;
  const fields = isOn(rules, 'output-fields') && rulesOfTool(rules, call.tool?.name)?.outputFields;
  const { result, trimmed } = fields ? keepOutputFields(given, fields) : { result: given, trimmed: false };
  const size = { records: countRecords(result), responseBytes: Buffer.byteLength(JSON.stringify(result)) };
  const withheld = (denial: Denial): Screened => ({
    ...size,
    denial,
    result: {},
    control: denial.control,
    redaction: 'blocked',
  });

  const settled = ledger.settle({
    subject: subjectOf(call.caller),
    serverId: server.id,
    charges: chargesOfResult(rules, size.records, size.responseBytes),
    // After a slow call, the window starts again with its result.
    reads: unnotedReads(call),
  });
  // The scan waits a turn, so that the database works while it does.
  const scanned = nextTurn().then(() => scanResult(call, result));
  const [{ over }, signs] = await Promise.all([settled, scanned]);
  const { control, denial } = judge(rules, signs);
  if (denial) return withheld(denial);
  if (over) {
    const { control, message } = limitDenial(over);
    return withheld({ control, message: `The call was made, but its result was withheld. ${message}` });
  }
  if (control) return { ...size, denial, result, control, redaction: 'flagged' };
  return {
    ...size,
    denial,
    result,
    control: trimmed ? 'output-fields' : null,
    redaction: trimmed ? 'redacted' : 'none',
  };
}
