import packageJson from '../../../package.json' with { type: 'json' };
import { toJson } from '../json-text.ts';
import type { Result, Results } from './results.ts';
import { harmless } from './sanitise.ts';

const LEVELS = { fail: 'error', inconclusive: 'error', warning: 'warning', known: 'note', pass: 'none' } as const;

/** Code scanning wants a file for each result, and a store's reply has none. */
const NO_FILE = { file: 'cartwright.yaml', line: 1 };

/** SARIF reads brackets as links, and braces as placeholders. */
function plain(text: string): string {
  return harmless(text)
    .replace(/[\\[\]]/g, '\\$&')
    .replace(/[{}]/g, '$&$&');
}

function sarifResult({ id, name, status, message, details, place = NO_FILE, fingerprint, owner }: Result): object {
  const uri = place.file.split(/[\\/]/).map(encodeURIComponent).join('/');
  return {
    ruleId: id,
    level: LEVELS[status],
    message: { text: plain([fingerprint ? message : `${name}: ${message}`, ...details].join('\n')) },
    locations: [{ physicalLocation: { artifactLocation: { uri }, region: { startLine: place.line } } }],
    partialFingerprints: { 'cartwright/v1': harmless(fingerprint ?? name) },
    ...(owner && { properties: { owner: owner.party } }),
    ...(status === 'known' && { baselineState: 'unchanged' }),
  };
}

export function sarifReport({ results, verdict }: Results): string {
  const shown = results.filter(({ status }) => status !== 'pass');
  const rules = [...new Map(shown.map((result) => [result.id, result])).values()].map(({ id, name, link }) => ({
    id,
    ...(link && { shortDescription: { text: plain(name) }, helpUri: link }),
  }));
  const run = {
    tool: { driver: { name: 'Cartwright', version: packageJson.version, rules } },
    invocations: [{ executionSuccessful: verdict !== 'inconclusive' }],
    results: shown.map(sarifResult),
  };
  return `${toJson({ $schema: 'https://json.schemastore.org/sarif-2.1.0.json', version: '2.1.0', runs: [run] }, null, 2)}\n`;
}
