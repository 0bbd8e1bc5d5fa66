import { readRunFlags } from '@/lib/audit/model/run-flags';
import { refuse, type Draft } from '../draft';
import { hasReference } from '../secrets/stand-ins';
import { splitOnce } from '../values';
import { flagSet, readFlags, valuesOf, wordsOf } from './flags';

const IMAGE = /^(?:[a-z0-9][\w.-]*(?::\d+)?\/)?[a-z0-9][\w./-]*(?::\w[\w.-]*)?(?:@[a-z0-9]+:[a-f0-9]+)?$/i;

export function checkedImage(image: string): string {
  if (hasReference(image)) refuse('The image refers to a variable, and import expands nothing. Write the image out.');
  if (image.length > 1024 || !IMAGE.test(image))
    refuse('That is not an image. Write it as name, name:tag or name@sha256:digest.');
  return image;
}

const ENGINE_FLAGS = flagSet('-c --context -H --host --config -l --log-level --connection --url --root --runtime');

/** What follows `docker` or `podman`; null unless it is a `run`. */
export function readContainerLaunch(args: readonly string[]): Draft | null {
  const engine = readFlags(args, ENGINE_FLAGS);
  const [verb, ...words] = engine.rest.slice(engine.rest[0] === 'container' ? 1 : 0);
  if (verb !== 'run') return null;

  const { flags, end: at } = readRunFlags(words);
  const [image, ...serverArgs] = words.slice(words[at] === '--' ? at + 1 : at);
  if (!image)
    refuse('The container is given no image. Add it after the flags, and check that each flag has its value.');
  return {
    source: { type: 'oci', image: checkedImage(image), runFlags: words.slice(0, at), args: serverArgs },
    env: valuesOf(flags, '-e', '--env').map((variable) => [splitOnce(variable, '=')[0], null]),
    leftOut: wordsOf(engine.flags),
    warnings:
      valuesOf(flags, '--env-file').length > 0 ? ['The variables in --env-file were not read. Add their names.'] : [],
  };
}
