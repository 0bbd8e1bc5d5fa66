import { say } from '@/cli/launcher/terminal';
import { messageOf } from '@/lib/platform/errors';

/** Returns a string to say why it did not run. */
export type Step = [name: string, run: () => Promise<unknown>];

/** Runs each step whatever became of the last, then lists the outcomes. */
export async function runSteps(steps: Step[]): Promise<void> {
  const summary: string[] = [];
  for (const [name, run] of steps) {
    say(`── ${name}`);
    const started = performance.now();
    try {
      const excuse = await run();
      const seconds = Math.round((performance.now() - started) / 1000);
      summary.push(typeof excuse === 'string' ? `not run  ${name}: ${excuse}` : `passed   ${name} (${seconds} s)`);
    } catch (error) {
      say(messageOf(error));
      summary.push(`FAILED   ${name}`);
      process.exitCode = 1;
    }
  }
  say(`\n${summary.join('\n')}`);
}
