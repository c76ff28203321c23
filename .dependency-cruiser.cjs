/** Imports point one way. Each layer may import only the layers listed beside it, and itself. */
const LAYERS = {
  'workers/contract': [],
  'workers/core': ['workers/contract'],
  'workers/mcp': ['workers/(core|contract)'],
  'workers/db': ['workers/core', 'workers/contract'],
  'workers/runtime': ['workers/(db|core|contract)', 'workers/test-stores/directory\\.ts'],
  'workers/(accounts|browser|monitors)': ['workers/(runtime|db|core|contract)'],
  'workers/sessions': ['workers/(browser|runtime|db|core|contract)'],
  'workers/jobs': ['workers/(sessions|accounts|browser|monitors|runtime|db|core|contract)'],
  'workers/services': ['workers/(sessions|accounts|browser|monitors|runtime|db|core|contract)'],
  'workers/api': [
    'workers/(mcp|services|accounts|browser|monitors|runtime|db|core|contract)',
    'workers/test-stores/directory\\.ts',
  ],
  'durable-objects': ['workers/(jobs|sessions|accounts|browser|monitors|runtime|db|core|contract|test-stores)'],
  // Nothing of core, so that one misreading of the spec cannot cancel itself out.
  'workers/test-stores': [],
  web: ['workers/(core|contract)'],
  cli: ['workers/(mcp|core|contract|test-stores)', 'workers/runtime/settings\\.ts'],
};

/** Inside the core, a folder may import only those in its own row and the rows above. */
const CORE = [
  'failures|schema',
  'http|auth|ucp',
  'transports|embedded|session',
  'client|shopper',
  'scenarios',
  'rules',
  'inspect',
  'audit|agent|reporters',
  'evals',
];

const OWN_CODE = '^(workers|durable-objects|cli|web|scripts|test|bench)/';

module.exports = {
  forbidden: [
    ...Object.entries(LAYERS).map(([layer, allowed]) => ({
      name: `layer-${layer.replace(/\W+/g, '-')}`,
      severity: 'error',
      from: { path: `^${layer}/` },
      to: { path: OWN_CODE, pathNot: [layer, ...allowed].map((path) => `^${path}`) },
    })),
    ...CORE.slice(0, -1).map((row, index) => ({
      name: `core-${row.replaceAll('|', '-')}`,
      severity: 'error',
      from: { path: `^workers/core/(${row})/` },
      // The list of versions depends on nothing, and a failure's wording names them.
      to: { path: `^workers/core/(${CORE.slice(index + 1).join('|')})/`, pathNot: '/ucp/versions\\.ts$' },
    })),
    {
      name: 'core-uses-web-standards-only',
      severity: 'error',
      from: { path: '^workers/(mcp|core|contract|test-stores)/' },
      to: { dependencyTypes: ['core', 'unknown'] },
    },
    { name: 'no-cycles', severity: 'error', from: {}, to: { circular: true } },
  ],
  options: {
    exclude: { path: '\\.test\\.ts$' },
    doNotFollow: { path: 'node_modules' },
    tsPreCompilationDeps: true,
    enhancedResolveOptions: { exportsFields: ['exports'], conditionNames: ['import', 'default'] },
  },
};
