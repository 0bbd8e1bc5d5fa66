import { oneForAll } from '../by-tool';
import { runtimeRule } from '../runtime-rule';
import { steady } from '../sightings';

export const untestedTool = runtimeRule({
  id: 'runtime.untested-tool',
  version: 1,
  severity: 'info',
  hazard: null,
  cwe: [],
  owasp: [],
  doc: {
    title: 'Some tools were not tested',
    why: 'A tool that refused every valid call never ran its own code, so the lack of findings says nothing about it.',
    example: '`get_invoice` wants an id of a form that its schema does not give, and refuses each generated one.',
    remedy:
      'Supply sample arguments that the tool accepts, and seed files if it needs any (`--samples` and `--seed` for the command), then audit again.',
  },
  check: ({ tools }) =>
    oneForAll(
      tools
        .filter(({ depth }) => depth === 'not-tested')
        .map(({ tool, reason }) => ({ tool, note: steady(reason ?? 'No valid call was accepted.') })),
      { subject: 'untested', severity: 'info', confidence: 'certain' },
      (names) =>
        `Nothing is known of what ${names} would do, as no valid call got through. Supply sample arguments or seed files.`,
    ),
});
