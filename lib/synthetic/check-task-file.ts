import { decoyNamed } from '@/lib/audit/synthetic/decoy/kinds';
import { parseTasks } from '@/lib/audit/synthetic/parse-tasks';
import { gatewayUrlRefusal } from '@/lib/audit/synthetic/gateway-url';
import { controlOf, serversOf, type TaskFile } from '@/lib/audit/synthetic/task-schema';
import { CONTROLS } from '@/lib/gateway/controls';
import { settingsOf } from '@/lib/inventory/load-server';
import type { Tx } from '@/lib/platform/db';
import { fieldError, isAppError } from '@/lib/platform/errors';
import { literalAddressRefusal } from '@/lib/platform/http/address';
import { readSettings } from '@/lib/settings/read-settings';

/** Refuses on the form’s field for the text. */
export function parseTaskText(text: string): TaskFile {
  try {
    return parseTasks(text);
  } catch (error) {
    if (isAppError(error)) throw fieldError('text', error.message);
    throw error;
  }
}

/** The id of each server that the tasks name. `url` is that of a gateway other than ours. */
export async function checkTaskFile(tx: Tx, file: TaskFile, url: string | undefined): Promise<Map<string, string>> {
  if (url) {
    const refusal = gatewayUrlRefusal(url) ?? literalAddressRefusal(url, (await readSettings(tx)).allowedRanges);
    if (refusal) throw fieldError('gateway.url', refusal);
  } else {
    const unknown = file.tasks
      .flatMap(({ steps }) => steps.map(controlOf))
      .find((one) => one && !Object.hasOwn(CONTROLS, one));
    if (unknown)
      throw fieldError(
        'text',
        `The gateway has no control called ${unknown}. It has ${Object.keys(CONTROLS).join(', ')}.`,
      );
    if (Object.values(file.servers).some(({ endpoint }) => endpoint))
      throw fieldError('text', 'Remove "endpoint": it is for other gateways.');
  }

  const names = serversOf(file.tasks);
  const servers = await tx.server.findMany({
    where: { name: { in: names } },
    select: { id: true, name: true, decoy: true, live: { select: { settings: true } } },
  });
  for (const name of names) {
    const server = servers.find((one) => one.name === name);
    const isDecoy = server?.decoy && server.live && settingsOf(server.live).source.type === 'catalogue';
    if (decoyNamed(name) && !isDecoy)
      throw fieldError('text', `${name} is not one of this installation’s decoys. Set up the decoys first.`);
    if (!server) throw fieldError('text', `The inventory has no server named ${name}. Add it, or correct the name.`);
  }
  return new Map(servers.map(({ name, id }) => [name, id]));
}
