import { toJson } from '../json-text.ts';
import { nearMiss } from '../near-miss.ts';
import { RequestError } from '../request-error.ts';
import { readYaml, type YamlDocument } from '../yaml.ts';
import { type Scenario, scenarioSchema, type TestStep } from './schema.ts';

export const PLACEHOLDER = /\{\{ *(\w+) *\}\}/g;

export interface Test extends YamlDocument<Scenario> {
  file: string;
}

/** What a step builds on, if no earlier step has made it. */
function lacking(step: TestStep, earlier: TestStep[]): string | undefined {
  const has = (...actions: string[]): boolean =>
    earlier.some((each) => [...actions, 'call'].some((name) => name in each));
  const needsCart = step.update_cart || step.cancel === 'cart' || ('checkout' in step && !step.checkout?.items);
  if (needsCart && !has('cart'))
    return 'checkout' in step ? '`items`, or an earlier `cart` step' : 'an earlier `cart` step';
  if ((step.update_checkout || step.cancel === 'checkout') && !has('checkout')) return 'an earlier `checkout` step';
  if (('pay' in step || step.cancel === 'booking') && !has('checkout', 'book'))
    return 'an earlier `checkout` or `book` step';
  return 'webhook' in step && !has('pay') ? 'an earlier `pay` step' : undefined;
}

function checkOrder({ file, value: { steps }, lineOf }: Test): void {
  for (const [index, step] of steps.entries()) {
    const refuse = (message: string): RequestError =>
      new RequestError(400, 'invalid_file', `${file}:${lineOf('steps', index)}: ${message}`);
    const earlier = steps.slice(0, index);
    const lack = lacking(step, earlier);
    if (lack) throw refuse(`This step needs ${lack}.`);
    const names = earlier.flatMap(({ capture = {} }) => Object.keys(capture));
    const unknown = [...toJson(step).matchAll(PLACEHOLDER)]
      .map(([, name = '']) => name)
      .find((name) => !names.includes(name));
    const near = unknown && nearMiss(unknown, names);
    if (unknown) throw refuse(`No earlier step captures {{${unknown}}}.${near ? ` Did you mean ${near}?` : ''}`);
  }
}

/** The tests of one scenario file, one for each YAML document. */
export function readTests(text: string, file: string): Test[] {
  const tests = readYaml(text, file, scenarioSchema).map((document) => ({ ...document, file }));
  if (tests.length === 0)
    throw new RequestError(400, 'invalid_file', `${file}:1: It has no test. A test has a name and steps.`);
  tests.forEach(checkOrder);
  return tests;
}
