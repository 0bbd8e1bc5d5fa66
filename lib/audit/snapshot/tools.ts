import type { Catalogue } from '@/lib/audit/model/snapshot';
import { compareText, groupBy, memberOf, textOf } from './json';

export interface ToolView {
  name: string;
  title: string | null;
  description: string;
  readOnly: boolean;
  destructive: boolean;
  /** The entry exactly as the server sent it. */
  definition: unknown;
}

export const UNNAMED = '(unnamed)';

/** The name of a tool, prompt or resource. A position would not do: it changes with the list's order. */
export function nameOf(entry: unknown): string {
  return textOf(entry, 'name') ?? UNNAMED;
}

export function viewOf(definition: unknown): ToolView {
  const annotations = memberOf(definition, 'annotations');
  const destructiveHint = memberOf(annotations, 'destructiveHint');
  // The protocol's defaults are the unsafe ones, and hints that contradict each other get no benefit of the doubt.
  const readOnly = memberOf(annotations, 'readOnlyHint') === true && destructiveHint !== true;
  return {
    name: nameOf(definition),
    title: textOf(definition, 'title') ?? textOf(annotations, 'title'),
    description: textOf(definition, 'description') ?? '',
    readOnly,
    destructive: !readOnly && destructiveHint !== false,
    definition,
  };
}

/** One view per entry, in the server's order. Names may repeat. */
export function toolsOf(catalogue: Pick<Catalogue, 'tools'>): ToolView[] {
  return catalogue.tools.map(viewOf);
}

/** Entries by name, in name order. */
export function byName(entries: readonly unknown[]): Map<string, unknown[]> {
  return new Map([...groupBy(entries, nameOf)].sort(([a], [b]) => compareText(a, b)));
}
