import { z } from 'zod';
import { toJson } from '../../workers/core/json-text.ts';
import { scenarioSchema } from '../../workers/core/tests/schema.ts';

export const name = 'scenario.schema.json';

export default function scenarioJsonSchema(): string {
  return `${toJson(z.toJSONSchema(scenarioSchema, { io: 'input', target: 'draft-7' }), null, 2)}\n`;
}
