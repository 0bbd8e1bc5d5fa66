import type { EventOf } from '@/lib/audit/model/behaviour';
import { baseName } from '../sightings';

/**
 * Each kind of credential file, the programs that it configures, and the words of a server that has a use for it.
 * Null where common libraries read the file whatever the server is for.
 */
const STORES: [file: RegExp, programs: RegExp, purpose: RegExp | null][] = [
  [/\/\.ssh\//, /^(?:ssh|scp|sftp|rsync|git)/, /\b(?:ssh|sftp|scp)/],
  [/\/\.aws\//, /^(?:aws|sam|cdk|eksctl|terraform|tofu|pulumi)/, /\b(?:aws|amazon|s3|ec2|bedrock|dynamo ?db|athena)/],
  [
    /\/gcloud\//,
    /^(?:gcloud|gsutil|bq|firebase|terraform|tofu)/,
    /\b(?:google|gcp|gcloud|gcs|big ?query|fire(?:base|store)|vertex|gemini)/,
  ],
  [/\/\.azure\//, /^(?:azd?|terraform|tofu)$/, /\b(?:azure|entra|microsoft)/],
  [/\/\.kube\//, /^(?:kube|helm|oc$|argo|flux)/, /\b(?:kube|k8s|helm|openshift)/],
  [/\/\.docker\//, /^(?:docker|podman|helm)/, /\b(?:docker|podman|container)/],
  [/\/(?:\.git-credentials$|gh\/hosts)/, /^(?:git|gh$)/, /\bgit/],
  [/\/\.npmrc$/, /^(?:p?np[mx]|yarn|bun)/, null],
  [/\/\.netrc$/, /^(?:curl|wget|git|pip|uv)/, null],
  [/\/\.env$/, /^dotenv/, null],
];

/** `program` when the file's own tool read it, and `purpose` when the server has a use for it. */
export function rightToRead({ realPath, program }: EventOf<'file'>, purpose: string): 'program' | 'purpose' | null {
  const store = STORES.find(([file]) => file.test(realPath));
  if (!store) return null;
  const [, programs, words] = store;
  if (program && programs.test(baseName(program))) return 'program';
  return (words?.test(purpose) ?? true) ? 'purpose' : null;
}
