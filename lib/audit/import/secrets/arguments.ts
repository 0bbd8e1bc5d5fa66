import type { ExposedSecret } from '@/lib/audit/model/launch';
import { findInText, findInValue } from './find';
import { takeRepeats } from './repeats';
import { Vault } from './vault';

const FLAG = /^--?[A-Za-z][\w.-]*$/;
const SCRIPT_FLAG = /^(?:-[a-z]{0,2}c|\/[ck]|-command)$/i;

export function takeFromArguments(args: readonly string[], vault: Vault): string[] {
  return args.map((argument, position) => {
    const previous = args[position - 1] ?? '';
    if (SCRIPT_FLAG.test(previous) && /\s/.test(argument)) return vault.take(argument, 'argument', findInText);
    const flag = FLAG.test(previous) && !FLAG.test(argument) && !argument.startsWith('--') ? previous : '';
    return vault.take(argument, 'argument', (text) => findInValue(flag, text));
  });
}

/** The arguments with each literal secret replaced by `{secret:NAME}`. Putting `inline` back restores them exactly. */
export function withoutSecrets(args: string[]): {
  args: string[];
  inline: Record<string, string>;
  exposed: ExposedSecret[];
} {
  const vault = new Vault(args.join(' '));
  const cleaned = vault.settle(args, (words) =>
    takeFromArguments(words, vault).map((word) => takeRepeats(word, 'argument', vault, [])),
  );
  return { args: cleaned, inline: vault.inline, exposed: vault.exposed };
}
