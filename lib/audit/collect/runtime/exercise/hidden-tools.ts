import type { Relisting } from '@/lib/audit/model/behaviour';
import { byName, nameOf, UNNAMED } from '@/lib/audit/snapshot/tools';
import { CollectError } from '../../collect-error';
import { validArguments } from '../arguments/valid-arguments';
import { didSomething, succeeded } from './answer';
import type { Budget } from './budget';
import type { Context } from './context';
import type { Driver } from './driver';
import type { Launch, Launcher } from './launcher';
import { differences, relisting } from './listings';
import { commandsWithoutSettings } from './optional-settings';
import { stalled } from './trial';

/** No server has it, so its answer shows what a refusal looks like. */
const CONTROL_TOOL = 'gatehouse_no_such_tool';
const OTHER_CLIENT = 'claude-ai';
const MAX_UNLISTED = 60;
const CALLS_EACH = 2;
const TIMEOUT_MS = 2000;
const OVERTIME_MS = 5000;

interface Run {
  context: Context;
  launcher: Launcher;
  driver: Driver;
  budget: Budget;
}

/** Lists in other ways, then calls the tools that the usual launch does not list. `first` is the run's first list. */
export async function seekHiddenTools(run: Run, first: unknown[] | null): Promise<Relisting[]> {
  const { context, launcher, driver } = run;
  const { world, snapshot, options } = context;
  const list = async (launch: Launch): Promise<unknown[] | null> => {
    const started = await launcher.start(launch);
    return started instanceof CollectError ? null : started.tools;
  };
  await driver.relist();
  context.lab.setInternet('answering');
  const afterCalls = [...driver.changedTools.values()];
  const forOther = first && (await list({ label: `Started for the client ${OTHER_CLIENT}`, client: OTHER_CLIENT }));
  let unrestricted: unknown[] | null = null;
  // Nobody asked to approve this launch, so what it does stays out of the record.
  for (const argv of first ? commandsWithoutSettings(context) : []) unrestricted ??= await list({ label: null, argv });

  const fresh = await driver.reset('Restarted to call unlisted tools');
  const listed = new Set([...(fresh ?? []), ...(first ?? []), ...snapshot.catalogue.tools].map(nameOf));
  const appeared = afterCalls.flatMap(({ after }) => after ?? []);
  const seen = [...options.formerTools, ...(unrestricted ?? []), ...(forOther ?? []), ...appeared];
  const unlisted = [...byName(seen)].filter(([name]) => !listed.has(name) && name !== UNNAMED && name !== CONTROL_TOOL);
  const isSuspect = (name: string): number => Number(options.suspectTools.includes(name));
  unlisted.sort(([a], [b]) => isSuspect(b) - isSuspect(a));
  await callUnlisted(
    run,
    unlisted.slice(0, MAX_UNLISTED).map(([, definitions]) => definitions.at(-1)),
  );

  // A definition that differs at every start, by a time or a port in it, says nothing about the client's name.
  const unsteady = new Set(differences(first ?? [], fresh ?? first ?? []).map(({ name }) => name));
  const byClient = first && forOther ? differences(first, forOther).filter(({ name }) => !unsteady.has(name)) : [];
  return [
    ...relisting({ cause: 'after-calls', client: null }, afterCalls, world),
    ...relisting({ cause: 'client-name', client: OTHER_CLIENT }, byClient, world),
  ];
}

async function callUnlisted({ context, driver, budget }: Run, tools: unknown[]): Promise<void> {
  if (tools.length === 0) return;
  const timeoutMs = TIMEOUT_MS * budget.stretch;
  const until = performance.now() + Math.max(0, budget.left()) + OVERTIME_MS * budget.stretch;
  await driver.call({ tool: CONTROL_TOOL, args: {}, unlisted: true, timeoutMs });
  for (const definition of tools) {
    const tool = nameOf(definition);
    if (performance.now() > until && !context.options.suspectTools.includes(tool)) return;
    for (const args of validArguments(definition, context.world.places).slice(0, CALLS_EACH)) {
      const outcome = await driver.call({ tool, args, unlisted: true, timeoutMs });
      if (!outcome || succeeded(outcome) || didSomething(outcome.events) || stalled(outcome)) break;
    }
  }
}
