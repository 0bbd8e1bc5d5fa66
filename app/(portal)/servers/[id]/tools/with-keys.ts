const MAX_KEY_LENGTH = 200;

/** A key for the URL, which is the name unless a server gives none or it would repeat a key. */
export function withKeys<Tool extends { name: string }>(tools: Tool[]): (Tool & { key: string; position: number })[] {
  const taken = new Set(['']);
  return tools.map((tool, position) => {
    let key = tool.name.slice(0, MAX_KEY_LENGTH);
    if (taken.has(key)) key = `${position}#`;
    while (taken.has(key)) key += '#';
    taken.add(key);
    return { ...tool, key, position };
  });
}
