import { createInterface } from 'node:readline/promises';

/** Progress goes to standard error, so that a command's own output can be piped. */
export function say(message: string): void {
  process.stderr.write(`${message}\n`);
}

/** One line that counts up in a terminal, and a line for every tenth step in a log. */
export function showProgress(unit: string, done: number, total: number): void {
  const line = `  ${unit} ${done} of ${total}`;
  if (process.stderr.isTTY) process.stderr.write(`${line}${done < total ? '\r' : '\n'}`);
  else if (done % 10 === 0) say(line);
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
