import type { ReactNode } from 'react';
import { GrowingList } from '@/components/lists/growing-list';
import { placeText } from '@/components/text/code-path';
import { ServerText } from '@/components/text/server-text';
import { Badge } from '@/components/ui/badge';
import { Card } from '@/components/ui/card';
import { countOf } from '@/components/ui/format';
import type { Leak, Leaks } from '@/lib/audit/model/leaks';

const CERTAINTIES = {
  certain: <Badge tone="danger">Exposed</Badge>,
  possible: <Badge tone="warning">Possible</Badge>,
  public: <Badge>Public by design</Badge>,
};
const ORIGINS = {
  file: '',
  history: 'in Git history',
  layer: 'in a layer',
  'image-config': 'in the image’s configuration',
};
const SETTINGS = { shipped: '', sample: 'in a sample or test', local: 'ignored by Git' };

function LeakLine({ leak: { kind, certainty, origin, setting, revision, place } }: { leak: Leak }): ReactNode {
  const where = [ORIGINS[origin], revision?.replace('sha256:', '').slice(0, 12), SETTINGS[setting]].filter(Boolean);
  return (
    <div className="flex flex-wrap items-center gap-x-2.5 gap-y-1 text-[13px]">
      {CERTAINTIES[certainty]}
      <ServerText text={kind} />
      <span className="text-muted">{where.join(', ')}</span>
      <ServerText mono text={placeText(place)} limit={160} className="ml-auto text-muted" />
    </div>
  );
}

export function LeaksCard({ leaks: { files, history, image } }: { leaks: Leaks }): ReactNode {
  const found = [files, history, image].flatMap((search) => search?.leaks ?? []);
  const searched = [countOf(files.read, 'file'), history && 'its Git history', image && 'the image’s layers'];
  const outcome = found.length > 0 ? 'Values are never stored or shown.' : 'None found.';
  return (
    <Card flush title="Secrets" description={`Searched ${searched.filter(Boolean).join(', ')}. ${outcome}`}>
      {found.length > 0 && <GrowingList label="Secrets" items={found} render={(leak) => <LeakLine leak={leak} />} />}
    </Card>
  );
}
