// Lints and renders the deployment files with whichever tools are on PATH. It needs no Docker engine and no cluster.
import assert from 'node:assert/strict';
import { execFileSync, spawnSync } from 'node:child_process';
import { parse, parseAllDocuments } from 'yaml';
import { CHECKOUT } from '@/cli/launcher/checkout';
import { findOnPath } from '@/cli/launcher/processes';
import manifest from '@/package.json';
import { runSteps } from './steps';

interface Container {
  name: string;
  args: string[];
  resources: { requests?: object; limits?: object };
  livenessProbe?: object;
  readinessProbe?: object;
  securityContext: { readOnlyRootFilesystem?: boolean; procMount?: string };
}
interface Pod {
  restartPolicy: string;
  hostUsers?: boolean;
  securityContext: { runAsNonRoot?: boolean };
  containers: Container[];
}

const CHART = 'deploy/helm/gatehouse';
const VARIANTS = [[], ['--values=deploy/helm/example-values.yaml'], ['--set=sandbox.enabled=false']];

function output([program = '', ...args]: string[], input?: string): string {
  const { status, stdout, stderr } = spawnSync(program, args, { cwd: CHECKOUT, encoding: 'utf8', input });
  assert.equal(status, 0, `${program} ${args.join(' ')} failed.\n${stdout}${stderr}`);
  return stdout;
}

const render = (flags: string[]): string => output(['helm', 'template', 'gatehouse', CHART, ...flags]);

function podsOf(flags: string[]): Pod[] {
  return parseAllDocuments(render(flags)).flatMap((document) => {
    const { spec } = document.toJS();
    return (spec.jobTemplate?.spec ?? spec).template?.spec ?? [];
  });
}

function checkCommand([command = '', ...rest]: string[]): void {
  const help = execFileSync(process.execPath, ['bin/gatehouse.mjs', command, '--help'], { cwd: CHECKOUT }).toString();
  assert(help.includes(`gatehouse ${command} `), `gatehouse has no command ${command}.`);
  for (const flag of rest.filter((word) => word.startsWith('--'))) {
    assert(help.includes(`${flag} `), `gatehouse ${command} has no ${flag}.`);
  }
}

function checkChart(): void {
  assert.equal(parse(output(['helm', 'show', 'chart', CHART])).appVersion, manifest.version);
  for (const flags of VARIANTS) {
    output(['helm', 'lint', '--strict', CHART, ...flags]);
    const pods = podsOf(flags);
    assert.deepEqual(pods.map((pod) => pod.containers[0]?.name).sort(), ['gateway', 'sweep', 'web', 'worker']);
    for (const pod of pods) {
      for (const { name, resources, securityContext, livenessProbe, readinessProbe } of pod.containers) {
        assert(pod.securityContext.runAsNonRoot && securityContext.readOnlyRootFilesystem, `${name} is not confined.`);
        assert(resources.requests && resources.limits, `${name} lacks resources.`);
        assert(pod.restartPolicy === 'Never' || (livenessProbe && readinessProbe), `${name} lacks probes.`);
        assert.equal(
          securityContext.procMount === 'Unmasked',
          pod.hostUsers === false,
          `${name} needs both or neither.`,
        );
      }
    }
  }
}

function checkCompose(compose: string[]): void {
  const { services } = parse(output([...compose, '--file=deploy/compose.yaml', 'config']));
  for (const port of services.gatehouse.ports) assert.equal(port.host_ip, '127.0.0.1');
  checkCommand(services.gatehouse.command);
}

const using = (tools: string[], check: () => unknown) => async (): Promise<string | undefined> => {
  const missing = tools.filter((tool) => !findOnPath(tool));
  return missing.length > 0 ? `install ${missing.join(' and ')}` : void check();
};

const compose = findOnPath('docker-compose') ? ['docker-compose'] : ['docker', 'compose'];
await runSteps([
  ['The chart lints and renders', using(['helm'], checkChart)],
  [
    'Its commands and flags exist',
    using(['helm'], () => podsOf([]).forEach((pod) => pod.containers.forEach(({ args }) => checkCommand(args)))),
  ],
  [
    'It meets the Kubernetes schemas',
    using(['helm', 'kubeconform'], () => VARIANTS.map((flags) => output(['kubeconform', '-strict'], render(flags)))),
  ],
  ['The Compose file is valid and publishes on loopback', using(compose.slice(0, 1), () => checkCompose(compose))],
  ['The Dockerfile lints', using(['hadolint'], () => output(['hadolint', 'Dockerfile']))],
]);
