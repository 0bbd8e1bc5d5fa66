/** Without recursion, so that it can guard what recurses. */
export function isDeeperThan(value: unknown, depth: number): boolean {
  let level = [value];
  for (let reached = 0; level.length > 0; reached++) {
    if (reached > depth) return true;
    level = level.flatMap((next) => (typeof next === 'object' && next ? Object.values(next) : []));
  }
  return false;
}
