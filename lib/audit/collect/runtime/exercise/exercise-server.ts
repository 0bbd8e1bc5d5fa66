import type { Behaviour } from '@/lib/audit/model/behaviour';
import { compareText } from '@/lib/audit/snapshot/json';
import { counted } from '@/lib/audit/text/shorten';
import { CollectError } from '../../collect-error';
import { Budget } from './budget';
import type { Context } from './context';
import { depthOf } from './depth';
import { Driver } from './driver';
import { seekHiddenTools } from './hidden-tools';
import { Launcher } from './launcher';
import { queuesFor } from './probe-queue';
import { Recorder } from './recorder';
import { sendProbes } from './send-probes';
import { trialsOf } from './trial';
import { ValidCalls } from './valid-calls';

/** The starts that follow the probes, and the most of the budget that is kept for them. */
const CLOSING = { starts: 2, share: 0.25 };

/** Starts the server, calls and probes each tool, and looks for tools that it hides. */
export async function exerciseServer(context: Context): Promise<Pick<Behaviour, 'steps' | 'tools' | 'relistings'>> {
  const { world, snapshot, options } = context;
  const budget = new Budget(snapshot.tools.length, options.budgetMs);
  const recorder = new Recorder(context);
  const launcher = new Launcher(context, recorder);
  try {
    options.onProgress?.('Starting under observation');
    const started = await launcher.start({ label: 'First start' });
    if (started instanceof CollectError) throw started;
    const driver = new Driver(context, launcher, recorder, started);
    // With made-up credentials it may list fewer tools than the snapshot has, or none.
    const trials = trialsOf([...(started.tools ?? []), ...snapshot.catalogue.tools], options.suspectTools);

    options.onProgress?.(`Calling ${counted(trials.length, 'tool')}`);
    await new ValidCalls(context, driver, budget).run(trials);
    await driver.relist();

    const queues = trials.flatMap((trial) => queuesFor(trial, world));
    // Retries make a failing internet slow, so it comes last and gets the time that the rest left over.
    queues.sort((a, b) => compareText(a.internet, b.internet));
    const planned = queues.reduce((sum, { calls }) => sum + calls.length, 0);
    options.onProgress?.(`Sending up to ${counted(planned, 'probe')}`);
    const reserveMs = Math.min(CLOSING.starts * launcher.startMs, CLOSING.share * budget.totalMs);
    await sendProbes(queues, driver, budget, reserveMs);

    options.onProgress?.('Looking for unlisted tools');
    const relistings = await seekHiddenTools({ context, launcher, driver, budget }, started.tools);
    const tools = trials.map((trial) => depthOf(trial, world));
    return { steps: recorder.steps, tools: tools.sort((a, b) => compareText(a.tool, b.tool)), relistings };
  } finally {
    await launcher.stop();
  }
}
