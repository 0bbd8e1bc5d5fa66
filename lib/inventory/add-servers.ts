import type { z } from 'zod';
import { authorize } from '@/lib/access/authorize';
import { can, type Actor } from '@/lib/access/permissions';
import { requireOwner } from '@/lib/access/users';
import { parseFile } from '@/lib/audit/import/parse-file';
import { parseInput } from '@/lib/audit/import/parse-input';
import { rowLabel, type ImportedServer, type ImportResult } from '@/lib/audit/import/result';
import { argumentsOf, targetOf } from '@/lib/audit/model/launch';
import { db, type Tx } from '@/lib/platform/db';
import { AppError, fieldError } from '@/lib/platform/errors';
import { storable, type Ref } from '@/lib/platform/fields';
import { digestOf } from '@/lib/platform/hash';
import { takeTurn } from '@/lib/platform/lock';
import { readSettings } from '@/lib/settings/read-settings';
import { doWork, type Author } from '@/lib/trail/work';
import { parseOneServer, requireHeaderValue, settingsColumns, settingsRefusal } from './check-settings';
import { createServer, freeName, requireFreeName } from './create-server';
import { KIND_OF_SOURCE } from './kinds';
import { settingsOf } from './load-server';
import { rowOwnerFinder } from './row-owners';
import type { addServerSchema, importInputSchema, ImportOutcome, ImportPlan, importSourceSchema } from './schemas';

function read({ text, file }: z.output<typeof importSourceSchema>): ImportResult {
  if (file && text === undefined) return parseFile(Buffer.from(file.base64, 'base64'), file.name);
  if (text !== undefined && !file) return parseInput(text);
  throw new AppError('invalid', 'Give either `text` or `file`.');
}

/** The record that runs the same thing already. A saved catalogue has only its name to go by. */
async function findTwin(tx: Tx, { name, settings }: ImportedServer): Promise<Ref | null> {
  const candidates = await tx.server.findMany({
    where: {
      live: { target: settingsColumns(settings).target },
      name: settings.source.type === 'catalogue' ? storable(name) : undefined,
    },
    select: { id: true, name: true, live: { select: { settings: true } } },
  });
  const twin = candidates.find(({ live }) => live && digestOf(settingsOf(live).source) === digestOf(settings.source));
  return twin ? { id: twin.id, name: twin.name } : null;
}

/** Whoever may not assign owners owns what they add. */
async function ownerFor(actor: Actor, wanted: string | null | undefined): Promise<string | null> {
  if (wanted && wanted !== actor.id) authorize(actor, 'servers:assign');
  if (!can(actor, 'servers:assign')) return actor.id;
  return wanted ? (await requireOwner(db(), wanted)).id : null;
}

/** Returns the new server's id. */
export async function addServer(actor: Actor, input: z.output<typeof addServerSchema>): Promise<string> {
  authorize(actor, 'servers:add');
  const ownerId = await ownerFor(actor, input.ownerId);
  const server = parseOneServer(input.input);
  const { env = {}, headers = {} } = input.credentials ?? {};
  for (const value of Object.values(headers)) requireHeaderValue(value, 'credentials');
  const { settings, credentials } = server;
  settings.envNames = [...new Set([...settings.envNames, ...Object.keys(env)])];
  settings.headerNames = [...new Set([...settings.headerNames, ...Object.keys(headers)])];
  server.credentials = {
    ...credentials,
    env: { ...credentials.env, ...env },
    headers: { ...credentials.headers, ...headers },
  };

  const refusal = settingsRefusal(settings, (await readSettings()).allowedRanges);
  if (refusal) throw fieldError('input', refusal);

  return doWork(actor, async (work) => {
    await takeTurn(work.tx, 'server-names');
    if (input.name) await requireFreeName(work.tx, input.name);
    const twin = input.name ? null : await findTwin(work.tx, server);
    if (twin)
      throw new AppError('conflict', `This is in the inventory as "${twin.name}". Give a name to add it again.`);
    return (await createServer(work, server, input.name ?? (await freeName(work.tx, server.name)), ownerId)).id;
  });
}

export async function planImport(actor: Actor, input: z.output<typeof importSourceSchema>): Promise<ImportPlan> {
  const { servers, problems, notes } = read(input);
  const ownerOf = await rowOwnerFinder(actor);
  const { allowedRanges } = await readSettings();
  const planned: ImportPlan['servers'] = [];
  for (const server of servers) {
    const { source, envNames, headerNames } = server.settings;
    const { owner, warning } = ownerOf(server);
    planned.push({
      name: server.name,
      kind: KIND_OF_SOURCE[source.type],
      target: targetOf(source),
      args: argumentsOf(source),
      envNames,
      headerNames,
      tools: server.savedCatalogue?.catalogue.tools.length ?? null,
      warnings: warning ? [...server.warnings, warning] : server.warnings,
      exposesSecret: server.exposedSecrets.length > 0,
      existing: await findTwin(db(), server),
      refusal: settingsRefusal(server.settings, allowedRanges),
      row: server.row?.number,
      owner: owner ?? undefined,
    });
  }
  return { servers: planned, problems, notes };
}

/** One transaction a server, so that a bad entry costs only itself. Importing a file again adds nothing. */
export async function saveImported(
  author: Author,
  { servers, problems, notes }: ImportResult,
  options: { ownerId: string | null; only?: string[]; actor?: Actor },
): Promise<ImportOutcome> {
  const { allowedRanges } = await readSettings();
  const ownerOf = await rowOwnerFinder(options.actor);
  const outcome: ImportOutcome = { added: [], problems: [...problems], notes: notes && [...notes] };
  for (const server of servers.filter(({ name }) => options.only?.includes(name) ?? true)) {
    const entry = server.row ? rowLabel(server.row.number, server.name) : server.name;
    const { owner, warning } = ownerOf(server);
    const result =
      settingsRefusal(server.settings, allowedRanges) ??
      (await doWork(author, async (work) => {
        await takeTurn(work.tx, 'server-names');
        const twin = options.only ? null : await findTwin(work.tx, server);
        if (twin && !outcome.added.some(({ id }) => id === twin.id))
          return `Already in the inventory as "${twin.name}".`;
        return createServer(work, server, await freeName(work.tx, server.name), owner?.id ?? options.ownerId);
      }));
    if (typeof result === 'string') outcome.problems.push({ entry, message: result });
    else {
      outcome.added.push(result);
      if (warning) outcome.notes?.push(`${entry}: ${warning}`);
    }
  }
  return outcome;
}

export async function importServers(actor: Actor, input: z.output<typeof importInputSchema>): Promise<ImportOutcome> {
  authorize(actor, 'servers:add');
  return saveImported(actor, read(input), { ownerId: await ownerFor(actor, input.ownerId), only: input.only, actor });
}
