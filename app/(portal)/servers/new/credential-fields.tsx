'use client';

import { Plus, X } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { Button } from '@/components/ui/button';
import { Input } from '@/components/ui/input';

export interface Credential {
  key: number;
  name: string;
  value: string;
}

interface CredentialFieldsProps {
  hosted: boolean;
  rows: Credential[];
  onChange: (rows: Credential[]) => void;
}

export function CredentialFields({ hosted, rows, onChange }: CredentialFieldsProps): ReactNode {
  const noun = hosted ? 'Header' : 'Variable';
  const [addedKey, setAddedKey] = useState<number>();
  const edit = (row: Credential, change: Partial<Credential>): void =>
    onChange(rows.map((other) => (other === row ? { ...row, ...change } : other)));
  function add(): void {
    const key = (rows.at(-1)?.key ?? 0) + 1;
    setAddedKey(key);
    onChange([...rows, { key, name: '', value: '' }]);
  }

  return (
    <div className="space-y-2">
      {rows.map((row) => (
        <div key={row.key} className="grid grid-cols-[1fr_1fr_auto] gap-2">
          <Input
            autoFocus={row.key === addedKey}
            required
            aria-label={`${noun} name`}
            placeholder={hosted ? 'Authorization' : 'API_KEY'}
            autoComplete="off"
            spellCheck={false}
            className="font-mono"
            value={row.name}
            onChange={({ target }) => edit(row, { name: target.value })}
          />
          <Input
            required
            type="password"
            aria-label={`${noun} value`}
            placeholder="Value"
            autoComplete="new-password"
            value={row.value}
            onChange={({ target }) => edit(row, { value: target.value })}
          />
          <Button
            variant="ghost"
            size="icon"
            aria-label={`Remove ${noun.toLowerCase()}`}
            onClick={() => onChange(rows.filter((other) => other !== row))}
          >
            <X aria-hidden />
          </Button>
        </div>
      ))}
      <div className="flex flex-wrap items-center gap-x-3 gap-y-1">
        <Button size="sm" onClick={add}>
          <Plus aria-hidden />
          Add {noun.toLowerCase()}
        </Button>
        <p className="text-xs text-muted">Optional. Values are stored encrypted for audits, and never shown again.</p>
      </div>
    </div>
  );
}
