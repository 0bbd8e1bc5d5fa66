import { withoutSecrets } from '@/lib/audit/import/secrets/arguments';
import { isReachedByUrl, settingsSchema, type Settings } from '@/lib/audit/model/launch';
import type { AuditSubject } from '@/lib/audit/model/snapshot';
import { AppError, parseOrRefuse } from '@/lib/platform/errors';
import type { Target } from './targets';

/** What the command line adds to the servers' own settings. */
export interface Extras {
  env: Record<string, string>;
  headers: Record<string, string>;
  args: string[];
  /** What is on record about every server. */
  declared: Pick<Settings, 'scopes' | 'destinations' | 'networkRules' | 'auditLogging'>;
}

const isLocal = ({ subject }: Target): boolean => 'args' in subject.settings.source;

function originOf({ subject: { settings } }: Target): string | null {
  if (!isReachedByUrl(settings.source)) return null;
  const { url } = settings.source;
  return URL.canParse(url) ? new URL(url).origin : url;
}

/** A typed URL is its own single origin. A file with several would hand one vendor's token to the others. */
function takesHeaders(target: Target, all: readonly Target[]): boolean {
  const origins = new Set(all.filter(({ typed }) => typed === target.typed).flatMap((other) => originOf(other) ?? []));
  return originOf(target) !== null && origins.size === 1;
}

/** The collector redacts every inline value, whatever its name suggests. No placeholder can spell these keys. */
function asSecrets(values: Record<string, string>): Record<string, string> {
  return Object.fromEntries(Object.entries(values).map(([name, value]) => [`given ${name}`, value]));
}

export function withHeaders(subject: AuditSubject, given: Extras['headers']): AuditSubject {
  const { settings, credentials } = subject;
  const replaced = new Set(Object.keys(given).map((name) => name.toLowerCase()));
  const stays = (name: string): boolean => !replaced.has(name.toLowerCase());
  const headers = {
    ...Object.fromEntries(Object.entries(credentials.headers).filter(([name]) => stays(name))),
    ...given,
  };
  const inline = { ...credentials.inline, ...asSecrets(given) };
  const headerNames = [...settings.headerNames.filter(stays), ...Object.keys(given)];
  return { ...subject, settings: { ...settings, headerNames }, credentials: { ...credentials, headers, inline } };
}

function withLaunch(subject: AuditSubject, { env, args }: Extras): AuditSubject {
  const { settings, credentials, exposedSecrets } = subject;
  if (!('args' in settings.source)) return subject;
  // Together, so that a new secret cannot take the name of one that is already there.
  const added = withoutSecrets([...settings.source.args, ...args]);
  return {
    ...subject,
    settings: parseOrRefuse(settingsSchema, {
      ...settings,
      source: { ...settings.source, args: added.args },
      envNames: [...new Set([...settings.envNames, ...Object.keys(env)])],
    }),
    credentials: {
      ...credentials,
      env: { ...credentials.env, ...env },
      inline: { ...credentials.inline, ...added.inline, ...asSecrets(env) },
    },
    exposedSecrets: [...exposedSecrets, ...added.exposed],
  };
}

function withDeclared(subject: AuditSubject, declared: Extras['declared']): AuditSubject {
  const { settings } = subject;
  return {
    ...subject,
    settings: parseOrRefuse(settingsSchema, {
      ...settings,
      scopes: [...new Set([...settings.scopes, ...declared.scopes])],
      destinations: [...new Set([...settings.destinations, ...declared.destinations])],
      networkRules: declared.networkRules || settings.networkRules,
      auditLogging: declared.auditLogging || settings.auditLogging,
    }),
  };
}

/** Gives each server the variables, headers and arguments that are meant for it. */
export function applyExtras(all: readonly Target[], extras: Extras): { targets: Target[]; warnings: string[] } {
  if (extras.args.length > 0 && !all.some(isLocal)) {
    throw new AppError('invalid', 'Arguments after -- go to a server that Gatehouse starts, and no target is one.');
  }
  const warnings: string[] = [];
  if (Object.keys(extras.env).length > 0 && !all.some(isLocal)) {
    warnings.push('--env is not used: no target is a server that Gatehouse starts. A remote server takes --header.');
  }
  if (Object.keys(extras.headers).length > 0) {
    const remotes = all.filter((target) => originOf(target) !== null);
    const withheld = remotes.filter((target) => !takesHeaders(target, all)).map(({ subject }) => subject.name);
    if (remotes.length === 0) warnings.push('--header is not used: no target is a remote server.');
    if (withheld.length > 0) {
      warnings.push(
        `--header is not sent to ${withheld.join(', ')}, whose file names several origins. Give the URL that it is meant for as the target.`,
      );
    }
  }
  const targets = all.map((target) => {
    const subject = withDeclared(target.subject, extras.declared);
    return {
      ...target,
      subject: takesHeaders(target, all) ? withHeaders(subject, extras.headers) : withLaunch(subject, extras),
    };
  });
  return { targets, warnings };
}
