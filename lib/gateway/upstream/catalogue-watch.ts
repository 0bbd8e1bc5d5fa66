import { MINUTE, now } from '@/lib/platform/clock';
import { changedIn, definitionsOf, type Definitions } from '../policy/definitions';
import { reportDifference } from '../policy/report-difference';
import { Link } from './link';

const RELIST_MS = MINUTE;

/** Keeps what one link's upstream lists compared with what was approved. */
export class CatalogueWatch {
  /** The keys of the approved definitions that differ or are gone. */
  withheld: ReadonlySet<string> = new Set();
  private baseline?: Definitions;
  private expected: ReadonlySet<string> = new Set();
  private listedAt = -Infinity;
  private announced = 0;
  private listing?: Promise<void>;

  constructor(
    private readonly link: Link,
    private readonly onChange: () => void,
  ) {}

  /** For when the upstream says that a list has changed. */
  distrust(): void {
    this.listedAt = -Infinity;
    this.announced++;
  }

  /** Lists again unless the last listing is this fresh. Rejects when the upstream does not answer. */
  async refresh(maxAgeMs = RELIST_MS): Promise<void> {
    const isFresh = (): boolean => now().getTime() - this.listedAt < maxAgeMs;
    if (isFresh()) return;
    // One that is under way may have begun before the change.
    if (this.listing) await this.listing;
    if (!isFresh()) await (this.listing ??= this.list().finally(() => (this.listing = undefined)));
  }

  private async list(): Promise<void> {
    const { announced, link } = this;
    const seen = await link.definitions();
    const isFirst = !this.baseline;
    this.baseline ??= await this.baselineFor(seen);
    const changed = changedIn(seen, this.baseline);
    // More tools for a client that can do more are withheld, but are no news for an audit.
    if (isFirst) this.expected = new Set((this.listsAsAuditDoes() ? this.baseline : seen).keys());
    if (changed.length > 0 || [...seen.keys()].some((key) => !this.expected.has(key) && !this.baseline?.has(key))) {
      reportDifference(link.upstream.route, seen);
    }
    const moved = changed.length !== this.withheld.size || changed.some((key) => !this.withheld.has(key));
    this.withheld = new Set(changed);
    if (announced === this.announced) this.listedAt = now().getTime();
    if (moved && !isFirst) this.onChange();
  }

  private listsAsAuditDoes(): boolean {
    return this.link.modern || Object.keys(this.link.declared).length === 0;
  }

  /**
   * A session that declares capabilities may be shown other wording than the audit was. Where a second session without
   * them is shown the approved definition, this session's own is what later listings must match.
   */
  private async baselineFor(seen: Definitions): Promise<Definitions> {
    const { upstream } = this.link;
    const approved = definitionsOf(upstream.route.snapshot.catalogue);
    const differing = changedIn(seen, approved).filter((key) => seen.has(key));
    if (differing.length === 0 || this.listsAsAuditDoes()) return approved;
    const plain = await Link.open(upstream, {}, { notify: () => {}, ask: () => Promise.reject(new Error('Unasked')) });
    const asAudited = await plain.definitions().finally(() => void plain.close());
    const baseline = new Map(approved);
    for (const key of differing) if (asAudited.get(key) === approved.get(key)) baseline.set(key, seen.get(key) ?? '');
    return baseline;
  }
}
