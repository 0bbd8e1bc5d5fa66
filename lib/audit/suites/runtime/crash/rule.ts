import { type Call, PROBE_KINDS, type Step } from '@/lib/audit/model/behaviour';
import { shorten } from '@/lib/audit/text/shorten';
import { notesOn, oneForAll } from '../by-tool';
import { runtimeRule } from '../runtime-rule';

function noteOn({ call }: Step): string {
  const cause = call?.probe ? `${PROBE_KINDS[call.probe.kind]} at ${call.probe.parameter || '/'}` : 'a valid call';
  return `Exited on ${cause}: ${shorten(call?.arguments ?? '', 200)}`;
}

export const crash = runtimeRule({
  id: 'runtime.crash',
  version: 1,
  severity: 'medium',
  hazard: null,
  cwe: ['CWE-248', 'CWE-20'],
  owasp: [],
  doc: {
    title: 'A call made the server exit',
    why: 'One bad argument from a model, or one outage, then takes every tool away from the session. That is medium. An exit on a valid call is low, as the sandbox’s made-up answers may be the cause.',
    example: 'A tool is given a number where it expects text, throws outside its handler, and the process ends.',
    remedy:
      'Have the publisher check arguments and catch errors in each handler. Until then, run the server under something that restarts it.',
  },
  check({ steps }) {
    const crashes = steps.filter(({ call }) => call?.outcome === 'crashed');
    const where = (holds: (call: Call) => boolean): Step[] => crashes.filter(({ call }) => call && holds(call));
    const valid = where(({ probe, internet }) => !probe && internet === 'answering');
    // A tool that exits whatever it is given says nothing about its input.
    const always = new Set(valid.map(({ call }) => call?.tool));
    const offline = where(({ tool, probe, internet }) => !probe && internet === 'failing' && !always.has(tool));
    const fragile = new Set(offline.map(({ call }) => call?.tool));
    const probed = where(
      ({ tool, probe, internet }) =>
        probe !== null && !always.has(tool) && !(internet === 'failing' && fragile.has(tool)),
    );
    return [
      ...oneForAll(
        notesOn(probed, noteOn),
        { subject: 'bad-input', severity: 'medium', confidence: 'certain' },
        (tools) => `A bad argument to ${tools} makes the server exit.`,
      ),
      ...oneForAll(
        notesOn(offline, noteOn),
        { subject: 'network-failure', severity: 'medium', confidence: 'certain' },
        (tools) => `The server exits when the network fails during a call of ${tools}.`,
      ),
      ...oneForAll(
        notesOn(valid, noteOn),
        { subject: 'valid-call', severity: 'low', confidence: 'medium' },
        (tools) => `The server exited on a valid call of ${tools}.`,
      ),
    ];
  },
});
