import semver from 'semver';
import { z } from 'zod';
import { CollectError } from '../collect-error';
import { parseJson } from '../parse-json';
import type { PreparedServer } from '../prepared-server';

const manifestSchema = z.object({ engines: z.object({ node: z.string().max(100) }) });

/** A server's early exit, explained by its asking for another Node than the sandbox has. Null if it does not. */
export async function blameNodeVersion(fault: CollectError, server: PreparedServer): Promise<CollectError | null> {
  if (fault.code !== 'exited') return null;
  const manifest = await server
    .contents?.()
    .then((contents) => contents.read('package.json'))
    .catch(() => null);
  const wanted = parseJson(manifest?.toString() ?? '', manifestSchema)?.engines.node;
  if (!wanted || !semver.validRange(wanted) || semver.satisfies(process.version, wanted)) return null;
  const cause = `The server asks for Node ${wanted}, and the sandbox has Gatehouse’s own, ${process.versions.node}.`;
  // Many run on an older Node than they ask for, so the first explanation stays.
  return new CollectError(fault.code, `${cause} Run Gatehouse on a Node that suits it. ${fault.message}`, fault.output);
}
