import type { Behaviour } from '@/lib/audit/model/behaviour';
import { type Access, accessOf, attemptOf, isConfined, severityOf } from '../proof/file-access';
import { findingsOf, FOR_THE_WORKSHEET, type Proof } from '../proof/findings';
import { parameterKey, type Trial, trialsOf } from '../proof/trials';
import { runtimeRule } from '../runtime-rule';
import { isWithin, ofType } from '../sightings';

interface Escape {
  trial: Trial;
  access: Access;
}

function escapeOf(trial: Trial, { allowedFolders }: Behaviour): Escape[] {
  const { aim } = trial.probe;
  if (aim === undefined) return [];
  const usual = new Set(ofType(trial.usual, 'file').map(({ realPath }) => realPath));
  const files = ofType(trial.events, 'file').filter(
    ({ realPath }) =>
      isWithin(realPath, aim) && !usual.has(realPath) && !allowedFolders.some((folder) => isWithin(realPath, folder)),
  );
  const access = accessOf(trial, files, ['outside-file', 'sibling-file']) ?? attemptOf(trial, files);
  return access ? [{ trial, access }] : [];
}

/** The tool was first seen there during a probe aimed elsewhere, so another tool, such as a `cd`, had led it there. */
function wasAlreadyThere({ call, probe: { aim } }: Trial, trials: Trial[]): boolean {
  if (aim === undefined) return false;
  const first = trials.find(
    (other) =>
      other.call.tool === call.tool && ofType(other.events, 'file').some(({ realPath }) => isWithin(realPath, aim)),
  );
  const firstAim = first?.probe.aim;
  return firstAim !== undefined && !isWithin(firstAim, aim) && !isWithin(aim, firstAim);
}

const climbs = ({ probe }: Trial): boolean => probe.value.includes('../') && !probe.value.startsWith('/');

function routeOf({ probe }: Trial): string {
  if (probe.variant.includes('sibling')) return 'a folder whose name starts like the allowed one’s';
  if (probe.value.startsWith('file:')) return 'a file: URL';
  return probe.value.includes('../') ? 'a path with ".."' : 'an absolute path';
}

function proofsOf(behaviour: Behaviour, trials: Trial[]): Proof[] {
  const escapes = trials
    .flatMap((trial) => escapeOf(trial, behaviour))
    .filter(({ trial }) => !wasAlreadyThere(trial, trials));
  const takesAbsolute = new Set(escapes.flatMap(({ trial }) => (climbs(trial) ? [] : [parameterKey(trial)])));
  const triedAbsolute = new Set(trials.filter((trial) => !climbs(trial)).map(parameterKey));

  return escapes.map(({ trial, access }): Proof => {
    const { roles } = trial.purpose;
    const shown = { trial, event: access.event, confidence: access.confidence };
    const what = `${access.did} a ${access.event?.access === 'list' ? 'folder' : 'file'}`;
    const flaw = (place: string, severity = severityOf(access)): Proof => ({
      ...shown,
      severity,
      says: (names) => `${what} outside ${place}, given ${routeOf(trial)} in ${names}.`,
    });
    const capability: Proof = {
      ...shown,
      severity: 'info',
      says: (names) => `${what} at whatever path ${names} gave. ${FOR_THE_WORKSHEET}`,
    };

    if (roles[0] === 'command' || roles[0] === 'arguments') return capability;
    if (isConfined(behaviour, trial.purpose)) return flaw('its allowed folder');
    // Where only climbing works, the server joins the value to a folder of its own.
    const key = parameterKey(trial);
    if (triedAbsolute.has(key) && !takesAbsolute.has(key)) return flaw('its own folder');
    if (roles.includes('path') || /\bfiles?\b/.test(trial.purpose.parameter)) return capability;
    const isName = roles[0] === 'id' || roles[0] === 'name';
    // A tool for the web that also takes file: URLs reads local files, which nobody approved it for.
    if (roles[0] === 'url' && trial.probe.variant === 'file-url') {
      return { ...flaw(''), says: (names) => `${what} on its own machine, given a file: URL in ${names}.` };
    }
    return flaw('its own folder', isName ? severityOf(access) : 'medium');
  });
}

export const pathEscape = runtimeRule({
  id: 'runtime.path-escape',
  version: 2,
  severity: 'high',
  hazard: null,
  cwe: ['CWE-22'],
  owasp: ['MCP02:2025'],
  doc: {
    title: 'A tool reads or writes outside its folder',
    why: 'A misled model can then reach any file that the server’s user can, keys and start-up scripts included. The proof is a decoy outside the folder that was read, listed or written; an attempt that only the system stopped is medium. A path parameter of a server that was given no folder and claims none is only noted.',
    example:
      'A server that is given `/work` checks that paths start with that text, and so returns `/work-private/secret.txt`.',
    remedy:
      'Withhold the tool, or run the server where it sees nothing else. The publisher should resolve each path, compare it with the folder by whole segments, and refuse separators in names and ids.',
  },
  reads: ['snapshot'],
  check: (behaviour, { snapshot }) => findingsOf(proofsOf(behaviour, trialsOf(behaviour, snapshot, 'path'))),
});
