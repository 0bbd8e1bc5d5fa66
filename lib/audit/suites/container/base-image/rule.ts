import type { Image } from '@/lib/audit/model/image';
import type { FindingDraft } from '@/lib/audit/model/rule';
import { finding } from '../../finding';
import { inspectionRule } from '../../inspection-rule';

type Base = Image['base'];

/** `node:22` and the same with its registry written out are one image. */
function repositoryOf(name: string): string {
  return name.replace(/@.*|:[^/]*$/g, '').replace(/^((index\.)?docker\.io\/)?(library\/)?/, '');
}

function describe({ name, system }: Base): string {
  return name && system ? `${name} (${system})` : (name ?? system ?? 'no known system');
}

function isAnotherBase(before: Base, after: Base): boolean {
  const distribution = ({ system }: Base): string | undefined => system?.split(' ')[0];
  if (distribution(before) !== distribution(after)) return true;
  return before.name !== null && after.name !== null && repositoryOf(before.name) !== repositoryOf(after.name);
}

function changed(severity: 'low' | 'medium', message: string, before: Base, after: Base): FindingDraft[] {
  const inFull = (base: Base): string => [describe(base), base.digest ?? base.layers].filter(Boolean).join(', ');
  return [finding('base', severity, message, { approved: inFull(before), now: inFull(after) }, 'high')];
}

export const baseImage = inspectionRule('image', {
  id: 'container.base-image',
  suite: 'container',
  version: 1,
  severity: 'medium',
  hazard: null,
  cwe: ['CWE-1357'],
  owasp: ['MCP04:2025'],
  doc: {
    title: 'The base image has changed since approval',
    why: 'The base supplies the interpreter, the libraries and the programs that the server runs, and none of that shows in its source. Another base image or distribution is medium. Another build or version of the same one is low.',
    example: 'The approved image was built on Debian, and the new one on an Alpine image from another publisher.',
    remedy: 'Check who publishes the new base and why it changed, then approve the new image.',
  },
  reads: ['approvedTraits'],
  check({ platform, base: after }, { approvedTraits }) {
    const approved = approvedTraits?.image;
    if (!approved) return { notApplicable: 'There is no approved image to compare with.' };
    const before = approved.base;
    const change = `from ${describe(before)} to ${describe(after)}`;
    // A name is only a claim, and the same layers are the same base.
    if (before.layers !== null && before.layers === after.layers && before.system === after.system) return [];
    if (isAnotherBase(before, after)) return changed('medium', `The base image changed ${change}.`, before, after);
    if (before.system !== after.system) return changed('low', `The base image moved ${change}.`, before, after);
    // Each platform has layers of its own.
    const rebuilt =
      platform === approved.platform && (before.layers !== after.layers || before.digest !== after.digest);
    return rebuilt ? changed('low', `The base image, ${describe(after)}, has other layers.`, before, after) : [];
  },
});
