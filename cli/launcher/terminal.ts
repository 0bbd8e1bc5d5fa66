import { createInterface } from 'node:readline/promises';

/** Progress goes to standard error, so that a command's own output can be piped. */
export function say(message: string): void {
  process.stderr.write(`${message}\n`);
}

/** False when nobody is there to ask. */
export async function confirm(question: string): Promise<boolean> {
  if (!process.stdin.isTTY || !process.stderr.isTTY) return false;
  // Without `terminal`, Ctrl-C stays a signal.
  const prompt = createInterface({ input: process.stdin, output: process.stderr, terminal: false });
  const endOfInput = new Promise<string>((resolve) => prompt.once('close', () => resolve('no')));
  const answer = await Promise.race([prompt.question(`${question} [Y/n] `), endOfInput]);
  prompt.close();
  return /^(y|yes)?$/i.test(answer.trim());
}
