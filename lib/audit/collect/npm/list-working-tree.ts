import type { CollectOptions } from '@/lib/audit/model/collect-options';
import type { Artifact } from '@/lib/audit/model/snapshot';
import { memberOf } from '@/lib/audit/snapshot/json';
import { CollectError } from '../collect-error';
import type { LiveListing } from '../mcp/list-catalogue';
import { listStdio } from '../mcp/list-stdio';
import type { PreparedServer } from '../prepared-server';
import { blameNodeVersion } from './node-version';

type Outcome = LiveListing | CollectError;

/** How Node says that a dependency is missing, or no longer has the shape that its user expects. */
const MODULE_ERROR =
  /MODULE_NOT_FOUND|Cannot find (module|package)|ERR_(PACKAGE_|REQUIRE_|UNSUPPORTED_DIR|UNKNOWN_BUILTIN)|\b(Syntax|Type|Reference)Error\b(?!: fetch failed)|is not a (function|constructor)|Cannot read propert|does not support \w+ \(required/;
const DESCRIBES_ARGUMENTS = ['properties', 'additionalProperties', 'anyOf', 'oneOf', 'allOf', '$ref'];

/** Lists a server as it installs today. If that tree is broken, its release day's is taken when it works better. */
export async function listWorkingTree(
  today: PreparedServer,
  options: CollectOptions,
): Promise<{ listing: LiveListing; artifact: Artifact }> {
  const outcome = await attempt(today, options);
  const wrongNode = outcome instanceof CollectError ? await blameNodeVersion(outcome, today) : null;
  // No other tree gives this Node a module that it lacks.
  if (wrongNode?.output.includes('ERR_UNKNOWN_BUILTIN_MODULE')) throw wrongNode;
  if (isBroken(outcome)) {
    // A second try that cannot be made leaves the first outcome standing.
    const released = await today.asReleased?.().catch(() => null);
    const second = released && (await attempt(released.server, options).catch(() => null));
    options.signal?.throwIfAborted();
    // A failure may come from this launch's arguments or a busy machine, so it settles nothing.
    if (released && second && !(second instanceof CollectError)) {
      const better = worksBetter(second, outcome);
      if (better || !second.cutShort) await released.settle(better);
      if (better) return { listing: second, artifact: released.server.artifact };
    }
  }
  if (outcome instanceof CollectError) throw wrongNode ?? outcome;
  return { listing: outcome, artifact: today.artifact };
}

async function attempt(server: PreparedServer, options: CollectOptions): Promise<Outcome> {
  return listStdio(await server.install(), options).catch((error: unknown) => {
    if (error instanceof CollectError) return error;
    throw error;
  });
}

function isBroken(outcome: Outcome): boolean {
  const fault = outcome instanceof CollectError ? outcome : outcome.cutShort;
  if (fault && MODULE_ERROR.test(fault.output)) return true;
  return !(outcome instanceof CollectError) && outcome.catalogue.tools.some(hasLostSchema);
}

/** A converter that does not know its input still writes its `$schema` line, and little else. */
function hasLostSchema(tool: unknown): boolean {
  const schema = memberOf(tool, 'inputSchema');
  const has = (key: string): boolean => memberOf(schema, key) !== undefined;
  return memberOf(schema, 'type') !== 'object' || (has('$schema') && !DESCRIBES_ARGUMENTS.some(has));
}

/** Never by listing fewer tools: what today's tree shows must not drop out of the audit. */
function worksBetter(second: LiveListing, first: Outcome): boolean {
  if (first instanceof CollectError) return !second.cutShort || !isBroken(second);
  if (second.cutShort || second.catalogue.tools.length < first.catalogue.tools.length) return false;
  const lost = ({ catalogue }: LiveListing): number => catalogue.tools.filter(hasLostSchema).length;
  return first.cutShort !== null || lost(second) < lost(first);
}
