const ARGUMENT_CHARS = 8192;
const SHORT_ARGUMENT_CHARS = 256;
const ARGV_CHARS = 32_768;
const MAX_ARGUMENTS = 256;

/** Keeps both ends, because a probe's marker often comes last. */
export function clip(text: string, chars: number): string {
  if (text.length <= chars) return text;
  // Copied, because a slice would keep the whole text in memory.
  return Buffer.from(`${text.slice(0, chars / 2)}…${text.slice(1 - chars / 2)}`).toString();
}

export function clipArguments(argv: string[], stable: (text: string) => string): string[] {
  const half = MAX_ARGUMENTS / 2;
  const kept = argv.length > MAX_ARGUMENTS ? [...argv.slice(0, half), '…', ...argv.slice(1 - half)] : argv;
  let chars = 0;
  return kept.map((arg) => {
    const clipped = clip(stable(arg), chars < ARGV_CHARS ? ARGUMENT_CHARS : SHORT_ARGUMENT_CHARS);
    chars += clipped.length;
    return clipped;
  });
}
