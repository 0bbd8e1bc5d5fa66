'use client';

import { useState, type ReactNode } from 'react';
import { Button } from '@/components/ui/button';

const STEP = 50;

/** For what a snapshot holds, which arrives whole and may run to thousands. */
export function GrowingList<Item>({
  label,
  items,
  render,
}: {
  label: string;
  items: readonly Item[];
  render: (item: Item) => ReactNode;
}): ReactNode {
  const [count, setCount] = useState(STEP);
  return (
    <ul aria-label={label} className="divide-y">
      {items.slice(0, count).map((item, index) => (
        <li key={index} className="px-4 py-2.5">
          {render(item)}
        </li>
      ))}
      {items.length > count && (
        <li className="px-4 py-2.5">
          <Button size="sm" onClick={() => setCount(count + STEP)}>
            Show more ({items.length - count} left)
          </Button>
        </li>
      )}
    </ul>
  );
}
