import { availableParallelism } from 'node:os';
import type { Rule, RuleInput, RuleResult, Suite } from '@/lib/audit/model/rule';
import type { CollectionFailure } from '@/lib/audit/model/snapshot';
import { NO_SNAPSHOT } from '@/lib/audit/suites/no-snapshot';
import { RULES } from '@/lib/audit/suites/registry';
import { messageOf } from '@/lib/platform/errors';
import { inputFor, type CheckBatch, type CheckReply } from './check-rule';
import { inputDigester, stillStands } from './input-digest';
import type { SeverityBounds } from './severity-bounds';
import { ThreadPool } from './thread-pool';
import { verdictOf, type Verdict } from './verdict';

export interface EvaluateOptions {
  /** All of them by default. */
  suites?: Suite[];
  /** Why the snapshot is missing or partial. */
  failure?: CollectionFailure | null;
  /** Earlier results, reused where they still stand. */
  previous?: Omit<RuleResult, 'suite'>[];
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

/** All at once. If that fails, one at a time, so that only the rule at fault is in error. */
async function check(rules: Rule[], input: RuleInput, options: EvaluateOptions): Promise<CheckReply[]> {
  if (rules.length === 0) return [];
  const { severities, timeoutMs = DEFAULT_TIMEOUT_MS } = options;
  const batch: CheckBatch = {
    rules: rules.map(({ id }) => ({ rule: id, bounds: severities?.[id] })),
    input: inputFor(
      rules.flatMap(({ reads }) => reads),
      input,
    ),
  };
  try {
    return (await pool.ask(batch, timeoutMs)) as CheckReply[];
  } catch (error) {
    if (rules.length === 1) return [{ error: messageOf(error) }];
    const replies: CheckReply[] = [];
    for (const rule of rules) replies.push(...(await check([rule], input, options)));
    return replies;
  }
}

/** Why the rule would see only a part of the catalogue, if so. */
function gapFor(rule: Rule, { snapshot }: RuleInput, { failure }: EvaluateOptions): string | null {
  const partial = rule.reads.includes('snapshot') && (failure || !snapshot?.listing.complete);
  return partial ? failure?.message || PARTIAL_LIST : null;
}

/** The verdict that needs no checking, if there is one. */
function foregone(rule: Rule, input: RuleInput, inputDigest: string, options: EvaluateOptions): Verdict | undefined {
  const { failure, previous } = options;
  if (rule.mcpOnly && input.snapshot?.catalogue.card) return verdictOf(AN_AGENT, null);
  if (rule.reads.includes('snapshot') && !input.snapshot) {
    return verdictOf(failure ? { skipped: failure.message } : NO_SNAPSHOT, null);
  }
  const earlier = previous?.find((result) => result.rule === rule.id);
  const stands = earlier && stillStands(earlier, { ruleVersion: rule.version, inputDigest });
  return stands && !gapFor(rule, input, options) ? earlier : undefined;
}

/** One result for each rule of the chosen suites, in the registry's order. One rule's failure never stops another. */
export async function evaluate(input: RuleInput, options: EvaluateOptions = {}): Promise<RuleResult[]> {
  const digestFor = inputDigester(input);
  const planned = RULES.filter(({ suite }) => options.suites?.includes(suite) ?? true).map((rule) => {
    const inputDigest = digestFor(rule, options.severities?.[rule.id]);
    return { rule, inputDigest, known: foregone(rule, input, inputDigest, options) };
  });
  const unknown = planned.filter(({ known }) => !known).map(({ rule }) => rule);
  const replies = await check(unknown, input, options);

  return planned.map(({ rule, inputDigest, known }) => {
    const judged = known ?? verdictOf(replies[unknown.indexOf(rule)] as CheckReply, gapFor(rule, input, options));
    const { outcome, reason, exhaustive, findings } = judged;
    const { id, suite, version } = rule;
    const optional = rule.asksOutside ? !options.requireOutside : judged.optional && !exhaustive;
    const result = { rule: id, suite, ruleVersion: version, inputDigest, outcome, reason, exhaustive, findings };
    return optional ? { ...result, optional } : result;
  });
}
