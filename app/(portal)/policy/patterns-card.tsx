'use client';

import { Pencil, Plus, Trash2 } from 'lucide-react';
import { use, useState, type ReactNode } from 'react';
import { SeverityBadge } from '@/components/status/severity-badge';
import { ServerText } from '@/components/text/server-text';
import { Button } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { expressionText, ruleIdOfPattern, type CustomPattern } from '@/lib/audit/model/custom-pattern';
import type { Policy } from '@/lib/policy/schemas';
import { PatternDialog } from './pattern-dialog';
import { Editable } from './policy-controls';

export function PatternsCard({ policy, onChange }: { policy: Policy; onChange: (policy: Policy) => void }): ReactNode {
  const editable = use(Editable);
  const [editing, setEditing] = useState<CustomPattern | 'new' | null>(null);
  const { patterns } = policy;
  const set = (next: CustomPattern[]): void => onChange({ ...policy, patterns: next });
  function save(pattern: CustomPattern): void {
    const index = patterns.findIndex(({ id }) => id === pattern.id);
    set(index < 0 ? [...patterns, pattern] : patterns.with(index, pattern));
  }
  return (
    <Card
      flush
      title="Pattern rules"
      description="Your own rules, matched against every string of every catalogue, also with disguises undone."
      actions={
        editable && (
          <Button onClick={() => setEditing('new')}>
            <Plus aria-hidden />
            Add pattern rule
          </Button>
        )
      }
    >
      <div className="divide-y text-[13px]">
        {patterns.length === 0 && <p className="p-4 text-muted">None. Only the built-in rules run.</p>}
        {patterns.map((pattern) => (
          <div key={pattern.id} className="flex items-center gap-2 px-4 py-2">
            <div className="min-w-0 flex-1 wrap-anywhere">
              <span className="font-medium">{pattern.title}</span>{' '}
              <span className="font-mono text-xs text-muted">{ruleIdOfPattern(pattern.id)}</span>
              <ServerText mono text={expressionText(pattern)} limit={200} className="block text-xs text-muted" />
            </div>
            <SeverityBadge severity={pattern.severity} />
            {editable && (
              <>
                <Button
                  variant="ghost"
                  size="icon"
                  aria-label={`Edit: ${pattern.title}`}
                  onClick={() => setEditing(pattern)}
                >
                  <Pencil aria-hidden />
                </Button>
                <Button
                  variant="ghost"
                  size="icon"
                  aria-label={`Remove: ${pattern.title}`}
                  onClick={() => set(patterns.filter((other) => other !== pattern))}
                >
                  <Trash2 aria-hidden />
                </Button>
              </>
            )}
          </div>
        ))}
      </div>
      {editing && (
        <PatternDialog
          existing={editing === 'new' ? null : editing}
          takenIds={patterns.map(({ id }) => id)}
          onSave={save}
          onClose={() => setEditing(null)}
        />
      )}
    </Card>
  );
}
