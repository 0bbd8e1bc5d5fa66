import type { ReactNode } from 'react';
import { ServerText } from '@/components/text/server-text';
import { Badge } from '@/components/ui/badge';
import { Card } from '@/components/ui/card';
import { DescriptionList } from '@/components/ui/description-list';
import { Digest } from '@/components/ui/digest';
import type { Image } from '@/lib/audit/model/image';
import type { Traits } from '@/lib/audit/model/inspection';

export function ImageCard({ image, approved }: { image: Image; approved: Traits['image'] }): ReactNode {
  const { digest, platform, layerCount, user, base } = image;
  const items = [
    { label: 'Digest', value: <Digest value={digest} length={20} /> },
    { label: 'Platform', value: <ServerText mono text={platform} /> },
    { label: 'Layers', value: layerCount },
    {
      label: 'Runs as',
      value: (
        <span className="flex flex-wrap items-center gap-2">
          {user.isRoot && <Badge tone="warning">Root</Badge>}
          <ServerText text={user.name ? `${user.name}, set by the ${user.setBy}` : 'No user is set'} />
        </span>
      ),
    },
    { label: 'System', value: base.system && <ServerText text={base.system} /> },
    { label: 'Claimed base', value: base.name && <ServerText mono text={base.name} /> },
    {
      label: 'Base layers',
      value: base.layers && (
        <span className="flex flex-wrap items-center gap-2">
          <Digest value={base.layers} />
          {approved && approved.base.layers !== base.layers && <Badge tone="warning">Changed since approval</Badge>}
        </span>
      ),
    },
  ];
  return (
    <Card title="Image" description="Read from its manifest and layers.">
      <DescriptionList items={items} />
    </Card>
  );
}
