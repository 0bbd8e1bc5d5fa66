'use client';

import { ListFilter } from 'lucide-react';
import { Popover } from 'radix-ui';
import type { ReactNode } from 'react';
import { Badge } from './badge';
import { Button } from './button';
import { Checkbox } from './checkbox';
import { Skeleton } from './skeleton';

const SHOWN_BADGES = 2;

interface FacetFilterProps<Value> {
  label: string;
  options: readonly { value: Value; label: string; count?: number }[];
  selected: readonly Value[];
  onChange: (selected: Value[]) => void;
  /** Above the options, such as a box that searches them. */
  header?: ReactNode;
  /** The query that the options come from, if any does. */
  source?: { isPending: boolean; error: Error | null; refetch: () => unknown };
}

export function FacetFilter<Value extends string>({
  label,
  options,
  selected,
  onChange,
  header,
  source,
}: FacetFilterProps<Value>): ReactNode {
  return (
    <Popover.Root>
      <Popover.Trigger asChild>
        <Button className={selected.length > 0 ? undefined : 'border-dashed shadow-none'}>
          <ListFilter aria-hidden className="text-muted" />
          {label}
          {selected.slice(0, SHOWN_BADGES).map((value) => (
            <Badge key={value} tone="accent">
              <bdi className="max-w-28 truncate">
                {options.find((option) => option.value === value)?.label ?? value}
              </bdi>
            </Badge>
          ))}
          {selected.length > SHOWN_BADGES && <Badge tone="accent">+{selected.length - SHOWN_BADGES}</Badge>}
        </Button>
      </Popover.Trigger>
      <Popover.Portal>
        <Popover.Content
          aria-label={`Filter by ${label}`}
          align="start"
          sideOffset={6}
          collisionPadding={8}
          className="floating w-64 text-[13px]"
        >
          {header && <div className="border-b p-1.5">{header}</div>}
          <div className="max-h-72 overflow-y-auto p-1">
            {options.map((option) => (
              <label
                key={option.value}
                className="flex cursor-pointer items-center gap-2.5 rounded-md px-2 py-1.5 hover:bg-subtle"
              >
                <Checkbox
                  checked={selected.includes(option.value)}
                  onCheckedChange={(checked) =>
                    onChange(checked ? [...selected, option.value] : selected.filter((value) => value !== option.value))
                  }
                />
                <span className="min-w-0 flex-1 wrap-anywhere">
                  <bdi>{option.label}</bdi>
                </span>
                <span className="text-xs text-muted">{option.count?.toLocaleString('en')}</span>
              </label>
            ))}
            {source?.isPending && <Skeleton className="m-2" />}
            {source?.error && (
              <p role="alert" className="p-2 text-danger">
                {source.error.message}{' '}
                <button type="button" className="link" onClick={() => source.refetch()}>
                  Try again
                </button>
              </p>
            )}
            {options.length === 0 && !source?.isPending && !source?.error && (
              <p className="p-2 text-muted">Nothing to filter by.</p>
            )}
          </div>
          {selected.length > 0 && (
            <div className="border-t p-1">
              <Button variant="ghost" size="sm" className="w-full" onClick={() => onChange([])}>
                Clear filter
              </Button>
            </div>
          )}
        </Popover.Content>
      </Popover.Portal>
    </Popover.Root>
  );
}
