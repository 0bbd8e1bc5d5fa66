/** `settings.allowedRanges.0` is "Allowed ranges, entry 1". */
function labelOf(path: string): string {
  const steps = path.split('.');
  const named = steps.findLastIndex((step) => !/^\d+$/.test(step));
  const name = steps[named] ?? '';
  // Only the API's own camelCase is respelled: a key such as a variable's name is the person's.
  const words = /^[a-z][a-zA-Z]*$/.test(name)
    ? name
        .replace(/(?<=[a-z])Ids?$/, '')
        .replace(/[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`)
        .replace(/\b(url|id)\b/g, (initials) => initials.toUpperCase())
        .replace(/^./, (letter) => letter.toUpperCase())
    : name;
  const entry = steps.findLast((step) => /^\d+$/.test(step));
  return [words, entry && `entry ${Number(entry) + 1}`].filter(Boolean).join(', ');
}

/** The API names a field by its path, for programs. A form names it as a label would. */
export function withFieldLabels(message: string, fields: Record<string, string> = {}): string {
  return Object.entries(fields).reduce(
    (text, [path, problem]) =>
      path ? text.replace(`${path}: ${problem}`, () => `${labelOf(path)}: ${problem}`) : text,
    message,
  );
}
