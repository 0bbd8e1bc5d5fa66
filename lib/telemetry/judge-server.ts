import { TELEMETRY_RULES } from '@/lib/audit/suites/telemetry/rules';
import { recordLiveResults } from '@/lib/findings/record-live-results';
import { lockServer, settingsOf } from '@/lib/inventory/load-server';
import { isAudited } from '@/lib/inventory/stages';
import { after, MINUTE, now } from '@/lib/platform/clock';
import { doWork, GATEHOUSE } from '@/lib/trail/work';
import { readTelemetry } from './read-telemetry';

/** For a server with findings, which resolve as time passes or its declaration changes. */
const LOOK_AGAIN = 10 * MINUTE;

/** Brings a due server's telemetry results and findings up to date. Of several workers, the first takes it. */
export function judgeServer(serverId: string): Promise<void> {
  return doWork(GATEHOUSE, async (work) => {
    const { tx } = work;
    const claimed = await tx.telemetryDue.deleteMany({ where: { serverId, dueAt: { lte: now() } } });
    if (claimed.count === 0 || (await tx.server.count({ where: { id: serverId } })) === 0) return;
    const server = await lockServer(tx, serverId);
    if (!isAudited(server.stage)) return;

    const input = { settings: settingsOf(server.live), telemetry: await readTelemetry(tx, server) };
    const results = await recordLiveResults(work, server, TELEMETRY_RULES, input);
    if (results.some(({ findings, exhaustive }) => findings.length > 0 || !exhaustive)) {
      await tx.telemetryDue.createMany({ data: { serverId, dueAt: after(now(), LOOK_AGAIN) }, skipDuplicates: true });
    }
  });
}
