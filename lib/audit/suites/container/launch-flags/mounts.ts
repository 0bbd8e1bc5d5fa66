import type { RunMount } from '@/lib/audit/model/run-flags';
import type { Danger } from './danger';

const HOME_VARIABLE = /^(\$\{?(env:)?(home|userhome|userprofile)\}?|%userprofile%)(?=\/|$)/i;
const HOME_FOLDER = /^\/(root|(home|users)\/[^/]+)(?=\/|$)/i;
/** A Windows drive, as Windows, Docker Desktop and WSL write it, where it stands for the root: `D:\dev` is not /dev. */
const DRIVE = /^([a-z]:|\/c|(\/mnt|\/host_mnt|\/run\/desktop\/mnt\/host)\/[a-z])(?=$|\/$|\/users(\/|$)|\/windows$)/i;
const ENGINE_SOCKET = /\/(docker|docker\.raw|podman|containerd|crio|cri-dockerd|dockershim)\.sock$|\/pipe\/docker\w*$/i;
const SOCKET_FOLDER =
  /^(\/var)?\/run(\/user(\/[^/]+)?)?(\/(docker|podman|containerd|crio))?$|^~\/\.docker\/(run|desktop)$|^\$\{?XDG_RUNTIME_DIR\}?(\/podman)?$/;
const BROAD =
  /^(~|\/|\/(home|users|etc|proc|sys|dev|boot|var|var\/lib|mnt|media|volumes|private|windows|sys\/fs\/cgroup)|\/var\/lib\/(docker|containers|kubelet)(\/volumes)?)$/i;
/** Whoever writes here runs code on the host. */
const HOST_PROGRAMS =
  /^(\/usr(\/local)?)?(\/(s?bin|lib(64)?))?$|^\/etc\/(cron[^/]*|systemd|sudoers(\.d)?|profile\.d|passwd)$/;
const CREDENTIALS =
  /^~\/\.(ssh|aws|azure|kube|docker|gnupg|config(\/(gcloud|gh))?)$|^~\/\.ssh\/id_[^.]*$|^\/etc\/(shadow|ssh|kubernetes)$/;

/** One spelling for a host path, with the home folder as `~`. */
function normalise(source: string): string {
  const slashed = source.replaceAll('\\', '/').replace(/\/+/g, '/').replace(HOME_VARIABLE, '~');
  const [start = '', ...rest] = slashed.replace(/^~(?=\/|$)/, '/home/~').split('/');
  const parts: string[] = [];
  for (const part of rest) {
    if (part === '..' && (parts.length > 0 || start === '')) parts.pop();
    else if (part !== '' && part !== '.') parts.push(part);
  }
  return [start, ...parts].join('/').replace(DRIVE, '').replace(HOME_FOLDER, '~') || '/';
}

export function mountDangers({ source, readOnly }: RunMount): Danger[] {
  if (!source) return [];
  const place = normalise(source);
  const [subject, mounted] = [`mount:${place}`, `${source} mounted${readOnly ? ' read-only' : ''}`];
  // A read-only mount does not stop requests to a socket.
  if (ENGINE_SOCKET.test(place) || SOCKET_FOLDER.test(place)) {
    const what = `${mounted}. The container engine’s socket there gives control of the host`;
    return [{ subject: 'engine-socket', severity: 'high', what }];
  }
  if (BROAD.test(place)) return [{ subject, severity: 'high', what: `${mounted}, which is a broad part of the host` }];
  if (HOST_PROGRAMS.test(place) && !readOnly) {
    return [{ subject, severity: 'high', what: `${mounted}, so it can change what the host runs` }];
  }
  return CREDENTIALS.test(place) ? [{ subject, severity: 'medium', what: `${mounted}, which holds credentials` }] : [];
}
