'use client';

import { useState, type ReactNode } from 'react';
import { ServerText } from '@/components/text/server-text';
import { Badge } from '@/components/ui/badge';
import { Button } from '@/components/ui/button';
import { Checkbox } from '@/components/ui/checkbox';
import { Input } from '@/components/ui/input';

const SEARCH_FROM = 12;

interface ToolPickerProps {
  legend: string;
  tools: readonly { name: string; readOnly?: boolean; description?: string | null; note?: string }[];
  /** For someone who may see the choice but not make it. */
  disabled?: boolean;
  selected: readonly string[];
  onChange: (names: string[]) => void;
}

export function ToolPicker({ legend, tools, disabled, selected, onChange }: ToolPickerProps): ReactNode {
  const [search, setSearch] = useState('');
  const distinct = [...new Map(tools.map((tool) => [tool.name, tool])).values()];
  const shown = distinct.filter(({ name }) => name.toLowerCase().includes(search.trim().toLowerCase()));
  const readOnly = distinct.filter((tool) => tool.readOnly).map(({ name }) => name);
  const chosen = new Set(selected);
  return (
    <fieldset className="min-w-0 space-y-1.5 text-[13px]">
      <legend className="mb-0 font-medium">{legend}</legend>
      <div className="flex flex-wrap items-center gap-1">
        <span className="mr-auto text-muted">
          {chosen.size} of {distinct.length} chosen
        </span>
        {!disabled && readOnly.length > 0 && (
          <Button size="sm" variant="ghost" onClick={() => onChange(readOnly)}>
            Read-only
          </Button>
        )}
        {!disabled && (
          <>
            <Button size="sm" variant="ghost" onClick={() => onChange(distinct.map(({ name }) => name))}>
              All
            </Button>
            <Button size="sm" variant="ghost" onClick={() => onChange([])}>
              None
            </Button>
          </>
        )}
      </div>
      {distinct.length >= SEARCH_FROM && (
        <Input
          aria-label="Find a tool"
          placeholder="Find a tool"
          value={search}
          onChange={(event) => setSearch(event.target.value)}
          onKeyDown={(event) => event.key === 'Enter' && event.preventDefault()}
        />
      )}
      <ul tabIndex={disabled ? 0 : undefined} className="max-h-64 divide-y overflow-y-auto rounded-md border">
        {shown.map(({ name, readOnly, description, note }) => (
          <li key={name} className="flex items-center gap-2 px-3 py-1.5 *:first:min-w-0 *:first:flex-1">
            <Checkbox
              label={<ServerText mono truncate text={name} />}
              hint={description && <ServerText truncate text={description} limit={200} />}
              disabled={disabled}
              checked={chosen.has(name)}
              onCheckedChange={(checked) =>
                onChange(checked ? [...selected, name] : selected.filter((other) => other !== name))
              }
            />
            {note && (
              <Badge tone="info" className="max-sm:hidden">
                {note}
              </Badge>
            )}
            {readOnly && <Badge>Read-only</Badge>}
          </li>
        ))}
        {shown.length === 0 && <li className="px-3 py-2 text-muted">No tools to show.</li>}
      </ul>
    </fieldset>
  );
}
