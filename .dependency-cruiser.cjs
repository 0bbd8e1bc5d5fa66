const ENTRY_POINTS = '^(app|components|workers|cli)/|^proxy\\.ts$';
const TESTS = '\\.test\\.tsx?$';
const packages = (...names) => `(^|/)node_modules/(${names.join('|')})/`;

const DATABASE = [
  '^lib/platform/(db|queue|migrate|postgres-connection)\\.ts$',
  '^lib/platform/generated/',
  packages('@prisma', 'pg', 'bullmq', 'ioredis'),
];
const WEB_FRAMEWORK = packages('next', 'next-auth', 'react', 'react-dom');

/** @param {string} name @param {string} comment @param {object} from @param {object} to */
const forbid = (name, comment, from, to) => ({ name, comment, severity: 'error', from, to });

/** @type {import('dependency-cruiser').IConfiguration} */
module.exports = {
  forbidden: [
    forbid('no-cycles', 'Modules form no cycle at run time.', {}, { circular: true }),
    forbid('resolvable', 'Every import names something that exists.', {}, { couldNotResolve: true }),
    forbid('no-test-support', 'The product does not import its tests.', {}, { path: '^(test|e2e|bench|scripts)/' }),
    forbid('lib-below-entry-points', 'Imports point down.', { path: '^lib/' }, { path: ENTRY_POINTS }),
    forbid(
      'entry-points-apart',
      'The portal, the workers and the command share code only through lib.',
      { path: '^(app|workers|cli)/' },
      { path: '^(app|workers|cli)/', pathNot: '^$1/' },
    ),
    forbid(
      'components-for-pages',
      'Only the portal renders.',
      { path: '^(workers|cli)/' },
      { path: ['^components/', WEB_FRAMEWORK] },
    ),
    forbid(
      'components-below-pages',
      'Pages use components, not the other way round.',
      { path: '^components/' },
      { path: '^(app|workers|cli)/' },
    ),
    forbid(
      'api-above-use-cases',
      'lib/api sits between the entry points and the use cases.',
      { path: '^lib/', pathNot: '^lib/api/' },
      { path: '^lib/api/' },
    ),
    forbid(
      'engine-below-use-cases',
      'The engine uses only itself and the platform.',
      { path: '^lib/audit/' },
      { path: '^lib/', pathNot: '^lib/(audit|platform)/' },
    ),
    forbid(
      'engine-stands-alone',
      'The engine knows no database and no Next, so that `gatehouse audit` needs neither.',
      { path: '^lib/audit/' },
      { path: [...DATABASE, WEB_FRAMEWORK], reachable: true },
    ),
    forbid(
      'platform-at-the-bottom',
      'The platform uses nothing else in lib.',
      { path: '^lib/platform/' },
      { path: '^lib/', pathNot: '^lib/platform/' },
    ),
    forbid(
      'components-stay-pure',
      'Components run in the browser: from lib they take only types and modules that do no I/O.',
      { path: '^components/' },
      {
        path: [
          ...DATABASE,
          '^lib/platform/(config|log|encryption)\\.ts$',
          '^(node:)?(fs|net|https?|dns|crypto|child_process|worker_threads)(/|$)',
        ],
        reachable: true,
      },
    ),
  ],
  options: {
    exclude: TESTS,
    doNotFollow: { path: ['node_modules', '^lib/platform/generated/'] },
    // Imports of types are erased, and a reachability rule cannot tell them apart, so they are left out.
    tsPreCompilationDeps: false,
    tsConfig: { fileName: 'tsconfig.imports.json' },
    enhancedResolveOptions: {
      exportsFields: ['exports'],
      conditionNames: ['import', 'require', 'node', 'default'],
      mainFields: ['module', 'main'],
    },
  },
};
