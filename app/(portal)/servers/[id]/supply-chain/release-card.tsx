import type { ReactNode } from 'react';
import { ServerText } from '@/components/text/server-text';
import { Badge, type Tone } from '@/components/ui/badge';
import { Card } from '@/components/ui/card';
import { DescriptionList } from '@/components/ui/description-list';
import { Digest } from '@/components/ui/digest';
import { countOf } from '@/components/ui/format';
import type { Attestation, Listing, Release, Signature } from '@/lib/audit/model/release';

const LOOKS: Record<Signature['status'], { label: string; tone: Tone }> = {
  verified: { label: 'Verified', tone: 'success' },
  invalid: { label: 'Invalid', tone: 'danger' },
  absent: { label: 'None', tone: 'neutral' },
  unknown: { label: 'Unknown', tone: 'warning' },
  off: { label: 'Turned off', tone: 'warning' },
};

function Proof({ proof }: { proof: Signature | Attestation }): ReactNode {
  const note = 'reason' in proof ? proof.reason : 'signer' in proof ? `Signed by ${proof.signer}` : null;
  return (
    <>
      <Badge tone={LOOKS[proof.status].tone}>{LOOKS[proof.status].label}</Badge>
      {note && <ServerText text={note} limit={200} className="mt-1 block text-xs text-muted" />}
    </>
  );
}

function listingItems({ signature, attestation, publisher, maintainers, history, withdrawn }: Listing) {
  const span = history.first && history.last ? `, from ${history.first} to ${history.last}` : '';
  return [
    { label: 'Registry signature', value: <Proof proof={signature} /> },
    { label: 'Attestation', value: <Proof proof={attestation} /> },
    { label: 'Publisher', value: publisher && <ServerText text={publisher} /> },
    { label: 'Maintainers', value: maintainers.length > 0 && <ServerText text={maintainers.join(', ')} limit={160} /> },
    { label: 'History', value: countOf(history.releases, 'release') + span },
    {
      label: 'Withdrawn',
      value: withdrawn && (
        <>
          <Badge tone="warning" className="capitalize">
            {withdrawn.how}
          </Badge>
          <ServerText text={withdrawn.reason} limit={200} className="mt-1 block text-xs text-muted" />
        </>
      ),
    },
  ];
}

export function ReleaseCard({ release }: { release: Release }): ReactNode {
  const { name, version, hash, requested, repository, licence, installScripts, resembles, listing, unlisted } = release;
  const scripts = installScripts.map((script) => script.package).join(', ');
  const items = [
    { label: 'Name', value: <ServerText mono text={version ? `${name} ${version}` : name} /> },
    {
      label: 'Pin',
      value: requested && (
        <span className="flex flex-wrap items-center gap-2">
          {requested.kind === 'exact' ? <Badge tone="success">Exact</Badge> : <Badge tone="warning">Floating</Badge>}
          <ServerText mono text={requested.text} limit={80} />
        </span>
      ),
    },
    { label: 'Hash', value: <Digest value={hash} length={20} label="Copy hash" /> },
    ...(listing ? listingItems(listing) : []),
    { label: 'Registry', value: unlisted && <Proof proof={{ status: 'unknown', reason: unlisted }} /> },
    {
      label: 'Repository',
      value: repository && (
        <>
          <ServerText mono text={repository.url} limit={200} />{' '}
          <span className="text-muted">({repository.attested ? 'attested' : 'as it claims'})</span>
        </>
      ),
    },
    {
      label: 'Licence',
      value: licence === null ? 'None declared' : licence && <ServerText text={licence} limit={120} />,
    },
    { label: 'Install scripts', value: scripts && <ServerText mono text={scripts} limit={200} /> },
    { label: 'Resembles', value: resembles && <ServerText mono text={resembles.name} className="text-warning" /> },
  ];
  return (
    <Card title="Identity" description="Which bytes these are, and who vouches for them.">
      <DescriptionList items={items.filter(({ value }) => value)} />
    </Card>
  );
}
