import path from 'node:path';
import { statOf } from '../../paths';
import { imageOf } from '../../sandbox/image-root';
import { INSIDE, SYSTEM_PATH, type Planted, type SandboxSpec } from '../../sandbox/spec';

/** Any other program gets its stand-in once the server has looked for it. */
const COMMON_PROGRAMS = `git curl wget ssh ping dig kubectl helm docker terraform gh aws gcloud az adb xcrun osascript
  ffmpeg pandoc rg`.split(/\s+/);
/** Shell built-ins only, so that it adds no events of its own. */
const SCRIPT = `#!/bin/sh
case " $* " in
  *[\\ =]json\\ * | *-json\\ * | *-ojson\\ *) echo '{"items":[]}' ;;
  *version\\ *) echo 'version 1.30.0' ;;
  *) echo ok ;;
esac
`;

/** A program that does nothing and succeeds, so that a tool which needs it runs far enough to show its arguments. */
export function standIn(name: string): Planted {
  return { path: path.join(INSIDE.standIns, path.basename(name)), content: SCRIPT, mode: 0o755 };
}

/** For the common programs that the sandbox lacks. An image's own come earlier on PATH. */
export function commonStandIns({ links, mounts }: SandboxSpec): Planted[] {
  if (imageOf({ mounts })) return COMMON_PROGRAMS.map(standIn);
  const isPresent = (name: string): boolean =>
    Object.hasOwn(links, name) || SYSTEM_PATH.some((folder) => statOf(path.join(folder, name))?.isFile());
  return COMMON_PROGRAMS.filter((name) => !isPresent(name)).map(standIn);
}
