import type { CollectOptions } from '@/lib/audit/model/collect-options';
import type { Facts, InspectionPart } from '@/lib/audit/model/inspection';
import type { Artifact, AuditSubject } from '@/lib/audit/model/snapshot';
import type { Unobserved } from '@/lib/audit/model/unobserved';
import { SOURCE_TITLES, TURNED_OFF, type OutsideSource, type SourceSettings } from '@/lib/platform/outside-sources';
import type { Contents } from './contents/contents';

export interface InspectOptions extends CollectOptions {
  sources: SourceSettings;
  /** Where an imported archive of advisories is kept. */
  advisoryDir: string;
  /** The vendor's SBOM, as its text. */
  vendorSbom?: string;
}

export type Inspected<Part extends InspectionPart> = Facts<Part> | Unobserved;

/** What the collectors of one inspection share. Each costly thing is made once, and only if one of them asks. */
export interface InspectContext {
  subject: AuditSubject;
  artifact: Artifact;
  /** Whether resolving its dependencies was tried, and failed. */
  isUnresolved?: boolean;
  /** The names of the listed tools. Empty when the server was not listed. */
  toolNames: string[];
  options: InspectOptions;
  contents(): Promise<Contents>;
  /** Another collector's result. */
  part<Part extends InspectionPart>(part: Part): Promise<Inspected<Part>>;
  /** Keeps a part's facts on disk under a key, which must hold all that they depend on and the collector's version. */
  cached<Part extends InspectionPart>(
    part: Part,
    key: unknown,
    maxAgeMs: number,
    collect: () => Promise<Inspected<Part>>,
  ): Promise<Inspected<Part>>;
}

/** May throw: the part is then skipped, with the error's message as the reason. */
export type Collector<Part extends InspectionPart> = (context: InspectContext) => Promise<Inspected<Part>>;

/** The outcome for a source that an operator has turned off, or null if it is on. */
export function turnedOff(source: OutsideSource, { sources }: Pick<InspectOptions, 'sources'>): Unobserved | null {
  return sources.off.includes(source) ? { notApplicable: `${TURNED_OFF}: ${SOURCE_TITLES[source]}.` } : null;
}
