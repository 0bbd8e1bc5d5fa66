/** What stands inside each Markdown code fence, padded so that errors give its line in the whole text. */
export function fencedBlocks(text: string): string[] {
  const blocks: { start: number; lines: string[] }[] = [];
  let open: (typeof blocks)[number] | null = null;
  for (const [position, line] of text.split('\n').entries()) {
    if (!/^\s*(?:```|~~~)/.test(line)) open?.lines.push(line);
    else if (open) open = null;
    else blocks.push((open = { start: position + 1, lines: [] }));
    if (blocks.length > 100) return [];
  }
  return blocks.map(({ start, lines }) => `${'\n'.repeat(Math.min(start, 10_000))}${lines.join('\n')}\n`);
}
