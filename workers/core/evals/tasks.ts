import { z } from 'zod';
import { RequestError } from '../request-error.ts';
import { addressSchema, matchSchema } from '../tests/schema.ts';
import { keyed, readYaml } from '../yaml.ts';

const text = z.string().trim().min(1).max(2048);
const texts = z.union([text, z.array(text).min(1)]).transform((given) => [given].flat());

/** Read from the digits as typed, since YAML would make 30 cents of `30.00`. */
function digits(pattern: RegExp, advice: string): z.ZodType<number> {
  return z.string().trim().regex(pattern, advice).transform(Number);
}
const amount = digits(/^\d{1,15}$/, 'Give minor units as digits alone: 3000 for $30.00.');
const count = digits(/^[1-9]\d{0,8}$/, 'Give a whole number from 1.');
const date = z.iso.date('Write the date as YYYY-MM-DD.');
const isGiven = (given: object): boolean => Object.keys(given).length > 0;

const OUTCOMES = ['search_only', 'cart_created', 'checkout_reached', 'purchased', 'not_purchased'] as const;

const item = keyed({ id: texts.optional(), title: text.optional(), quantity: count.default(1) }).refine(
  ({ id, title }) => id || title,
  'An item needs an id or a title.',
);

const expectation = keyed({
  outcome: text
    .overwrite((given) => given.toLowerCase().replace(/[ -]/g, '_'))
    .pipe(z.enum(OUTCOMES, `Give one of ${OUTCOMES.join(', ')}.`))
    .optional(),
  items: z.array(item).min(1).max(50).optional(),
  status: text.toLowerCase().optional(),
  total: amount.optional(),
  max_total: amount.optional(),
  currency: text.toUpperCase().optional(),
  discount_codes: texts.optional(),
  ship_to: addressSchema.refine(isGiven, 'Give some part of the address.').optional(),
  shipping_option: text.optional(),
  stay: keyed({
    property: text.optional(),
    room: text.optional(),
    rate: text.optional(),
    start_date: date.optional(),
    end_date: date.optional(),
    nights: count.optional(),
    adults: count.optional(),
  })
    .refine(isGiven, 'Give some part of the stay.')
    .optional(),
  match: matchSchema.refine(isGiven, 'Give a JSONPath and its value.').optional(),
})
  .refine(isGiven, 'Say what to expect, such as outcome: checkout_reached.')
  .refine(
    ({ outcome, ...rest }) => outcome !== 'search_only' || !isGiven(rest),
    'With search_only there is no cart or checkout, so nothing else can be expected.',
  );
export type Expectation = z.output<typeof expectation>;

const details = z.string().trim().max(3000).optional();
const fileSchema = keyed({
  details,
  tasks: z
    .array(keyed({ task: z.string().trim().min(1).max(4000), details, expect: expectation }))
    .min(1, 'Give at least one task.')
    .max(500),
});

export interface Task {
  text: string;
  /** What a model is told besides, such as the buyer's address. The script has its own. */
  details?: string;
  expect: Expectation;
  line: number;
}

/** The tasks of a task file. What is wrong with it is thrown, with its file and line. */
export function readTasks(source: string, file: string): Task[] {
  const tasks = readYaml(source, file, fileSchema).flatMap(({ value, lineOf }) =>
    value.tasks.map(({ task, details = value.details, expect }, index) => ({
      text: task,
      details,
      expect,
      line: lineOf('tasks', index),
    })),
  );
  if (tasks.length > 0) return tasks;
  throw new RequestError(400, 'invalid_file', `${file}:1: It has no task. List each under tasks, with its expect.`);
}
