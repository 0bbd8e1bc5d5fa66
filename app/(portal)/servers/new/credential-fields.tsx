'use client';

import { Plus, X } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { Button } from '@/components/ui/button';
import { Input } from '@/components/ui/input';

export function CredentialFields({ hosted }: { hosted: boolean }): ReactNode {
  const [rows, setRows] = useState<number[]>([]);
  const noun = hosted ? 'Header' : 'Variable';
  return (
    <div className="space-y-2">
      {rows.map((row) => (
        <div key={row} className="grid grid-cols-[1fr_1fr_auto] gap-2">
          <Input
            autoFocus
            required
            name="credentialName"
            aria-label={`${noun} name`}
            placeholder={hosted ? 'Authorization' : 'API_KEY'}
            autoComplete="off"
            spellCheck={false}
            className="font-mono"
          />
          <Input
            required
            type="password"
            name="credentialValue"
            aria-label={`${noun} value`}
            placeholder="Value"
            autoComplete="new-password"
          />
          <Button
            variant="ghost"
            size="icon"
            aria-label={`Remove ${noun.toLowerCase()}`}
            onClick={() => setRows(rows.filter((other) => other !== row))}
          >
            <X aria-hidden />
          </Button>
        </div>
      ))}
      <div className="flex flex-wrap items-center gap-x-3 gap-y-1">
        <Button size="sm" onClick={() => setRows([...rows, (rows.at(-1) ?? 0) + 1])}>
          <Plus aria-hidden />
          Add {noun.toLowerCase()}
        </Button>
        <p className="text-xs text-muted">Optional. Values are stored encrypted for audits, and never shown again.</p>
      </div>
    </div>
  );
}

export function credentialsFrom(form: FormData): Record<string, string> {
  const values = form.getAll('credentialValue');
  return Object.fromEntries(
    form.getAll('credentialName').map((name, row) => [String(name).trim(), String(values[row])]),
  );
}
