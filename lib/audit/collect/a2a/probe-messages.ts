import { randomUUID } from 'node:crypto';
import { listOf } from '@/lib/audit/card/read-card';
import type { Agent } from '@/lib/audit/model/agent';
import { memberOf, textOf } from '@/lib/audit/snapshot/json';
import { messageOf } from '@/lib/platform/errors';
import type { TestIdentity } from '../oauth/test-identity';
import type { Caller, Headers, Reply } from './agent-client';
import { GET_NO_TASK, type Endpoint, type Operation } from './wire-forms';

interface Pair {
  owner: TestIdentity;
  reader: TestIdentity;
}

/** An administrator may be meant to see every task, so is never the reader. Another tenant's is the best one. */
function pairOf(identities: readonly TestIdentity[]): Pair | undefined {
  const pairs = identities
    .filter(({ role }) => !/admin/i.test(role))
    .flatMap((reader) => identities.filter((owner) => owner !== reader).map((owner) => ({ owner, reader })));
  return pairs.findLast(({ owner, reader }) => owner.tenant !== reader.tenant) ?? pairs.at(-1);
}

/** JSON-RPC in version 0.3 gives the task or message itself; the other forms wrap it. */
function partOf({ result }: Reply, kind: 'task' | 'message'): unknown {
  return memberOf(result, 'kind') === kind ? result : memberOf(result, kind);
}

async function probeIsolation(
  call: Caller,
  endpoint: Endpoint,
  task: unknown,
  pair: Pair | undefined,
): Promise<Agent['isolation']> {
  if (!pair) return { notApplicable: 'It takes two test identities, one of them not an administrator.' };
  const id = textOf(task, 'id');
  if (!id) return { notApplicable: 'The agent answered the test message without making a task.' };
  const { owner, reader } = pair;
  const getTask: Operation = { name: 'GetTask', id };
  const control = (await call(endpoint, getTask, await owner.headers())).call;
  if (control.answer !== 'served')
    return { skipped: `${owner.name} could not read its own task, so nothing is proved.` };

  const sameTenant = owner.tenant !== '' && owner.tenant === reader.tenant;
  const seen = { owner: owner.name, reader: reader.name, sameTenant, control };
  const asReader = await reader.headers();
  const got = await call(endpoint, getTask, asReader);
  if (textOf(got.result, 'id') === id) return { ...seen, leak: got.call };
  if (got.call.answer !== 'not-found' && (await call(endpoint, GET_NO_TASK, asReader)).call.answer !== 'not-found') {
    // Some agents answer 403 for every task that is not the caller's, and then only a list shows that it is let in.
    const isLetIn =
      !endpoint.isLegacy && (await call(endpoint, { name: 'ListTasks' }, asReader)).call.answer === 'served';
    if (!isLetIn) return { skipped: `The agent does not let ${reader.name} in at all, so nothing is proved.` };
  }
  if (endpoint.isLegacy) return { ...seen, leak: null };
  const listed = await call(
    endpoint,
    { name: 'ListTasks', contextId: textOf(task, 'contextId') ?? undefined },
    asReader,
  );
  const isListed = listOf(listed.result, 'tasks').some((entry) => textOf(entry, 'id') === id);
  return { ...seen, leak: isListed ? listed.call : null };
}

function replayOf(first: Reply, second: Reply): Agent['replay'] {
  const idOf = (reply: Reply): string | null =>
    textOf(partOf(reply, 'task'), 'id') ?? textOf(partOf(reply, 'message'), 'messageId');
  const handledAgain = second.call.answer === 'served' && idOf(second) !== idOf(first);
  return { first: first.call, second: second.call, handledAgain };
}

const skipped = (error: unknown): { skipped: string } => ({ skipped: messageOf(error) });

/** Sends one marked message twice, and between the two has another identity ask for its task. */
export async function probeMessages(
  call: Caller,
  endpoint: Endpoint,
  identities: readonly TestIdentity[],
  own: Headers,
): Promise<Pick<Agent, 'isolation' | 'replay'>> {
  const pair = pairOf(identities);
  const sender = pair?.owner ?? identities[0];
  const message: Operation = { name: 'SendMessage', messageId: randomUUID() };
  const send = async (): Promise<Reply> => call(endpoint, message, (await sender?.headers()) ?? own);
  try {
    const first = await send();
    if (first.call.answer !== 'served') {
      throw new Error(`The agent did not take the test message (HTTP ${first.call.status}). Check the credentials.`);
    }
    const isolation = await probeIsolation(call, endpoint, partOf(first, 'task'), pair).catch(skipped);
    return { isolation, replay: await send().then((second) => replayOf(first, second), skipped) };
  } catch (error) {
    return { isolation: skipped(error), replay: skipped(error) };
  }
}
