import type { ReactNode } from 'react';
import { countOf } from '@/components/ui/format';

export function ShowAll({
  expanded,
  length,
  onToggle,
}: {
  expanded: boolean;
  length: number;
  onToggle: () => void;
}): ReactNode {
  return (
    <button
      type="button"
      aria-expanded={expanded}
      onClick={onToggle}
      className="link mx-1 font-sans text-xs font-normal -outline-offset-2"
    >
      {expanded ? 'Show less' : `Show all (${countOf(length, 'character')})`}
    </button>
  );
}
