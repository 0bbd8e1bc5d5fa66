import semver from 'semver';
import type { Source } from '@/lib/audit/model/launch';
import type { Release } from '@/lib/audit/model/release';
import { commitOf } from './repository-url';

const LATEST = { kind: 'latest', text: 'latest' } as const;

/** A tag such as v1.2.3 or notes@1.2.3 names one release. `main` and `1.2` are meant to move. */
export function isReleaseTag(requested: Release['requested']): boolean {
  return requested?.kind === 'ref' && /\d\.\d+\.\d/.test(requested.text);
}

/** How launch settings choose what runs. */
export function requestedBy(source: Source): Release['requested'] {
  switch (source.type) {
    case 'npm': {
      const text = source.version?.trim();
      if (!text || text === 'latest') return LATEST;
      if (semver.clean(text)) return { kind: 'exact', text };
      return { kind: semver.validRange(text) ? 'range' : 'tag', text };
    }
    case 'pypi': {
      const text = source.version?.replaceAll(' ', '');
      if (!text || text === 'latest') return LATEST;
      return { kind: /^(===?)?\w[\w.!+-]*$/.test(text) ? 'exact' : 'range', text };
    }
    case 'git':
      return source.ref ? { kind: commitOf(source.ref) ? 'exact' : 'ref', text: source.ref } : LATEST;
    case 'oci': {
      const [tagged = '', digest] = source.image.split('@');
      const tag = /:([\w.-]+)$/.exec(tagged)?.[1];
      if (digest) return { kind: 'exact', text: digest };
      return !tag || tag === 'latest' ? LATEST : { kind: 'ref', text: tag };
    }
    default:
      return null;
  }
}
