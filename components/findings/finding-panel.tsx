'use client';

import { ChevronDown, ChevronUp, Maximize2 } from 'lucide-react';
import Link from 'next/link';
import { useQueryState } from 'nuqs';
import { useState, type ReactNode } from 'react';
import { toast } from 'sonner';
import { useApi } from '@/components/api/hooks';
import { IDLE_POLL_MS } from '@/components/api/polling';
import { idParam } from '@/components/lists/list-params';
import { Button } from '@/components/ui/button';
import { Sheet } from '@/components/ui/sheet';
import { Tooltip } from '@/components/ui/tooltip';
import { useHotkey } from '@/components/ui/use-hotkey';
import { FindingActions } from './finding-actions';
import { FindingBadges, FindingDetail, FindingPlaceholder } from './finding-detail';
import { useTriageKeys } from './triage-controls';

export function useOpenFinding(): [string | null, (id: string | null) => void] {
  const [id, setId] = useQueryState('finding', idParam);
  return [id, (next) => void setId(next)];
}

/** The finding that the URL names, beside the list whose `ids` J and K step through. */
export function FindingPanel({ ids = [], onClose }: { ids?: string[]; onClose?: (id: string) => void }): ReactNode {
  const [id, open] = useOpenFinding();
  return id && <OpenPanel id={id} ids={ids} open={open} onClose={onClose} />;
}

interface OpenPanelProps {
  id: string;
  ids: string[];
  open: (id: string | null) => void;
  onClose?: (id: string) => void;
}

function OpenPanel({ id, ids, open, onClose }: OpenPanelProps): ReactNode {
  const query = useApi('GET /findings/{id}', { id }, { refetchInterval: IDLE_POLL_MS });
  const finding = query.data;
  // Triage can take the finding out of the list; stepping then goes on from where it stood.
  const index = ids.indexOf(id);
  const [place, setPlace] = useState(0);
  if (index >= 0 && index !== place) setPlace(index);
  const next = ids[index < 0 ? place : place + 1];
  useTriageKeys(() => toast.error('This finding has not loaded yet.'), !finding);

  return (
    <Sheet
      open
      onOpenChange={() => {
        open(null);
        onClose?.(id);
      }}
      title={finding?.title ?? 'Finding'}
      description={finding && <FindingBadges finding={finding} />}
      footer={finding && <FindingActions key={id} finding={finding} onTriaged={() => next && open(next)} />}
      actions={
        <div className="flex">
          <Step label="Previous finding" hotkey="K" to={ids[place - 1]} open={open}>
            <ChevronUp aria-hidden />
          </Step>
          <Step label="Next finding" hotkey="J" to={next} open={open}>
            <ChevronDown aria-hidden />
          </Step>
          <Tooltip content="Open as a page">
            <Button asChild variant="ghost" size="icon">
              <Link href={`/findings/${id}`} aria-label="Open as a page">
                <Maximize2 aria-hidden />
              </Link>
            </Button>
          </Tooltip>
        </div>
      }
    >
      {finding ? <FindingDetail key={id} finding={finding} /> : <FindingPlaceholder query={query} />}
    </Sheet>
  );
}

interface StepProps {
  label: string;
  hotkey: string;
  to: string | undefined;
  open: (id: string) => void;
  children: ReactNode;
}

function Step({ label, hotkey, to, open, children }: StepProps): ReactNode {
  const step = (): void => void (to && open(to));
  useHotkey(hotkey, step);
  return (
    <Button
      variant="ghost"
      className="gap-0.5 px-1.5"
      aria-label={label}
      aria-keyshortcuts={hotkey}
      aria-disabled={!to}
      onClick={step}
    >
      {children}
      <span aria-hidden className="text-[11px] max-sm:hidden">
        {hotkey}
      </span>
    </Button>
  );
}
