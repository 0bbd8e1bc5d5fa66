/**
 * A write begins at once, and whatever arrives during it shares the next. `write` gives one answer for each item, in
 * their order. When it fails, so do those that queued meanwhile: they have waited as long, and would only pile up.
 */
export function groupCommit<Item, Answer>(
  maxBatch: number,
  write: (items: Item[]) => Promise<Answer[]>,
): (item: Item) => Promise<Answer> {
  const waiting: { item: Item; resolve(answer: Answer): void; reject(error: unknown): void }[] = [];
  let busy = false;

  async function drain(): Promise<void> {
    busy = true;
    while (waiting.length > 0) {
      const batch = waiting.splice(0, maxBatch);
      try {
        const answers = await write(batch.map(({ item }) => item));
        answers.forEach((answer, at) => batch[at]?.resolve(answer));
      } catch (error) {
        for (const { reject } of [...batch, ...waiting.splice(0)]) reject(error);
      }
    }
    busy = false;
  }

  return (item) =>
    new Promise((resolve, reject) => {
      waiting.push({ item, resolve, reject });
      if (!busy) void drain();
    });
}
