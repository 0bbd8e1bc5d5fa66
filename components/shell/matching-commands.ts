/** Those in which each typed word starts a word. A match by title comes first, since Enter takes the first. */
export function matchingCommands<Command extends { title: string; keywords?: string }>(
  commands: Command[],
  typed: string,
): Command[] {
  const words = typed.toLowerCase().split(/\s+/);
  const fits = (text: string): boolean => words.every((word) => ` ${text.toLowerCase()}`.includes(` ${word}`));
  // A few letters of a keyword are more likely the start of a server's name, which the page would then outrank.
  const named = ({ title, keywords = '' }: Command): boolean => {
    const known = `${title.toLowerCase()} ${keywords}`.split(' ');
    return words.every((word) => known.includes(word));
  };
  return [...new Set([...commands.filter(({ title }) => fits(title)), ...commands.filter(named)])];
}
