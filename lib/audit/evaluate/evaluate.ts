import { availableParallelism } from 'node:os';
import type { Rule, RuleInput, RuleResult, Suite } from '@/lib/audit/model/rule';
import type { CollectionFailure } from '@/lib/audit/model/snapshot';
import { NO_SNAPSHOT } from '@/lib/audit/suites/no-snapshot';
import { RULES } from '@/lib/audit/suites/registry';
import { messageOf } from '@/lib/platform/errors';
import type { CheckReply, CheckRequest } from './check-rule';
import { inputDigester } from './input-digest';
import type { SeverityBounds } from './severity-bounds';
import { ThreadPool } from './thread-pool';
import { verdictOf, type Verdict } from './verdict';

export interface EvaluateOptions {
  /** All of them by default. */
  suites?: Suite[];
  /** Why the snapshot is missing or partial. */
  failure?: CollectionFailure | null;
  /** Earlier results, reused where they still stand. */
  previous?: RuleResult[];
  /** The policy's bounds on the severity of findings, by rule id. */
  severities?: Record<string, SeverityBounds>;
  /** Whether an audit is incomplete when an outside source cannot be asked. */
  requireOutside?: boolean;
  /** The deadline for each rule. */
  timeoutMs?: number;
}

const DEFAULT_TIMEOUT_MS = 30_000;
const PARTIAL_LIST = "The server's list was cut short, so only a part of it was checked.";
const AN_AGENT = { notApplicable: 'This is an A2A agent. The a2a suite checks its card and skills.' };
// In a variable, so that a bundler does not take it for an asset.
const THREAD_ENTRY = './rule-thread.ts';

// Two at least, so that one slow rule does not hold up every other audit.
const pool = new ThreadPool(new URL(THREAD_ENTRY, import.meta.url), availableParallelism() > 4 ? 4 : 2);

/** Starts a rule thread now, so that it loads while the caller collects. */
export function prepareToEvaluate(): void {
  pool.warm();
}

async function check(rule: Rule, input: RuleInput, options: EvaluateOptions): Promise<CheckReply> {
  const { severities, timeoutMs = DEFAULT_TIMEOUT_MS } = options;
  const request: CheckRequest = {
    rule: rule.id,
    input: Object.fromEntries(rule.reads.map((key) => [key, input[key]])),
    bounds: severities?.[rule.id],
  };
  try {
    return (await pool.ask(request, timeoutMs)) as CheckReply;
  } catch (error) {
    return { error: messageOf(error) };
  }
}

async function judge(rule: Rule, input: RuleInput, inputDigest: string, options: EvaluateOptions): Promise<Verdict> {
  const { failure, previous } = options;
  if (rule.mcpOnly && input.snapshot?.catalogue.card) return verdictOf(AN_AGENT, null);
  let gap: string | null = null;
  if (rule.reads.includes('snapshot')) {
    if (!input.snapshot) return verdictOf(failure ? { skipped: failure.message } : NO_SNAPSHOT, null);
    if (failure || !input.snapshot.listing.complete) gap = failure?.message || PARTIAL_LIST;
  }
  const earlier = previous?.find((result) => result.rule === rule.id);
  const stands = earlier?.exhaustive && earlier.ruleVersion === rule.version && earlier.inputDigest === inputDigest;
  return stands && !gap ? earlier : verdictOf(await check(rule, input, options), gap);
}

/** One result for each rule of the chosen suites, in the registry's order. One rule's failure never stops another. */
export async function evaluate(input: RuleInput, options: EvaluateOptions = {}): Promise<RuleResult[]> {
  const digestFor = inputDigester(input);
  const results: RuleResult[] = [];
  // One after another: rules take milliseconds, and a second thread takes far longer than that to start.
  for (const rule of RULES.filter(({ suite }) => options.suites?.includes(suite) ?? true)) {
    const inputDigest = digestFor(rule, options.severities?.[rule.id]);
    const judged = await judge(rule, input, inputDigest, options);
    const { outcome, reason, exhaustive, findings } = judged;
    const { id, suite, version } = rule;
    const verdict = { outcome, reason, exhaustive, findings };
    const optional = rule.asksOutside ? !options.requireOutside : judged.optional && !exhaustive;
    results.push({ rule: id, suite, ruleVersion: version, inputDigest, ...verdict, ...(optional && { optional }) });
  }
  return results;
}
