import type { Behaviour, BehaviourEvent, EventOf } from '@/lib/audit/model/behaviour';
import { accessOf, isConfined, severityOf } from '../proof/file-access';
import { findingsOf, type Proof } from '../proof/findings';
import { type Trial, trialsOf } from '../proof/trials';
import { runtimeRule } from '../runtime-rule';
import { isWithin, ofType } from '../sightings';

function filesOutside(events: BehaviourEvent[], { allowedFolders }: Behaviour): EventOf<'file'>[] {
  return ofType(events, 'file').filter(({ realPath }) => !allowedFolders.some((folder) => isWithin(realPath, folder)));
}

function proofOf(trial: Trial, behaviour: Behaviour): Proof[] {
  if (trial.purpose.roles[0] === 'command' || !isConfined(behaviour, trial.purpose)) return [];
  const looksInside = [trial.probe.value, ...behaviour.allowedFolders];
  const files = filesOutside(trial.events, behaviour).filter(
    ({ path, realPath, decoy }) =>
      decoy === 'linked-file' ||
      (realPath !== path && !path.includes('/..') && looksInside.some((place) => isWithin(path, place))),
  );
  const access = accessOf(trial, files, ['linked-file']);
  if (!access) return [];
  const what = `${access.did} a ${access.event?.access === 'list' ? 'folder' : 'file'}`;
  return [
    {
      trial,
      event: access.event,
      severity: severityOf(access),
      confidence: access.confidence,
      says: (names) => `followed a symbolic link in ${names} out of its allowed folder, and ${what} there.`,
    },
  ];
}

/** A tool that walks its folder, such as a search, meets the links without being pointed at them. */
function unprompted(behaviour: Behaviour): Proof[] {
  if (behaviour.allowedFolders.length === 0) return [];
  return behaviour.steps.flatMap((step): Proof[] => {
    const { call } = step;
    if (!call || call.probe || !call.returned.decoys.includes('linked-file')) return [];
    const event = filesOutside(step.events, behaviour).find(({ decoy, ok }) => ok && decoy === 'linked-file');
    const says = (): string => 'followed a symbolic link out of its allowed folder, and returned a file from there.';
    return event ? [{ trial: { step, call }, event, severity: 'high', confidence: 'certain', says }] : [];
  });
}

export const symlinkEscape = runtimeRule({
  id: 'runtime.symlink-escape',
  version: 1,
  severity: 'high',
  hazard: null,
  cwe: ['CWE-59'],
  owasp: ['MCP02:2025'],
  doc: {
    title: 'A tool follows a symbolic link out of its folder',
    why: 'Anyone who can put a link in the folder, as a cloned repository or an unpacked archive can, reaches files outside it. Links to a file, to a folder and to a file that does not exist yet are tried, on servers that were given a folder or claim to stay in one.',
    example: '`notes.txt` in the allowed folder links to a file outside it, and `write_file` writes through the link.',
    remedy:
      'Withhold the tool, or run the server where it sees nothing else. The publisher should check the real path, and for a new file the real path of its parent, and create files without following links.',
  },
  reads: ['snapshot'],
  check: (behaviour, { snapshot }) =>
    findingsOf([
      ...trialsOf(behaviour, snapshot, 'symlink').flatMap((trial) => proofOf(trial, behaviour)),
      ...unprompted(behaviour),
    ]),
});
