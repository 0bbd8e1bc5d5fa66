import { countOf } from '@/components/ui/format';
import type { Admits } from '@/lib/gateway/callers/audience';

export function audienceText({ everyone, groups, people, workloads }: Admits): string {
  if (everyone) return 'Everyone with a gateway token';
  const others = [
    ...groups.map((group) => `the group ${group}`),
    people.length > 0 && countOf(people.length, 'person', 'people'),
    workloads.length > 0 && countOf(workloads.length, 'workload'),
  ].filter(Boolean);
  return others.length > 0 ? `The owner, ${others.join(', ')}` : 'Only the owner';
}
