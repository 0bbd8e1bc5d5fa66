import { schedulerStatus } from '@/lib/runs/heartbeat';

export const dynamic = 'force-dynamic';

/** 200 while the portal can reach its database. A stopped scheduler is reported, but is no reason to restart this. */
export async function GET(): Promise<Response> {
  try {
    const { running } = await schedulerStatus();
    return Response.json({ status: 'ok', scheduler: running ? 'running' : 'stopped' });
  } catch {
    return Response.json({ status: 'unavailable', scheduler: 'unknown' }, { status: 503 });
  }
}
