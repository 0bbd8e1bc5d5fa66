import { db } from '@/lib/platform/db';
import { storable } from '@/lib/platform/fields';
import { heldBy, type Claim } from './claim-run';

/** Nobody could read a step that passes sooner, and a sweep has thousands of them. */
const WORTH_SHOWING_MS = 750;

/** Writes an audit's steps to its run: in order, and never in the audit's way. */
export function showProgress(claim: Claim): { show(step: string): void; end(): Promise<unknown> } {
  let shown: Promise<unknown> = Promise.resolve();
  let timer: NodeJS.Timeout | undefined;
  return {
    show(step) {
      clearTimeout(timer);
      const write = (): Promise<unknown> =>
        db().run.updateMany({ where: heldBy(claim), data: { step: storable(step) } });
      timer = setTimeout(() => (shown = shown.then(write).catch(() => {})), WORTH_SHOWING_MS);
    },
    end() {
      clearTimeout(timer);
      return shown;
    },
  };
}
