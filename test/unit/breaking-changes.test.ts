import { expect, test } from 'vitest';
import { breakingChanges } from '../support/breaking-changes.ts';

function documentAfter(change = (_parts) => {}) {
  const thing = () => ({
    type: 'object',
    required: ['id'],
    properties: { id: { type: 'string', maxLength: 9 }, kind: { type: 'string', enum: ['a', 'b'] } },
  });
  const body = (name: string) => ({
    content: { 'application/json': { schema: { $ref: `#/components/schemas/${name}` } } },
  });
  const route = {
    security: [{ token: ['inspect'] }],
    parameters: [{ in: 'query', name: 'limit', schema: { type: 'integer' } }],
    requestBody: body('input'),
    responses: { 200: body('reply') },
  };
  const schemas = { input: thing(), reply: thing() };
  const paths = { '/things': { post: route } };
  change({ ...schemas, route, paths });
  return { paths, components: { schemas } };
}

test.each([
  ['is gone', ({ paths }) => delete paths['/things']],
  ['needs another ability', ({ route }) => route.security[0].token.push('manage')],
  ['query.limit is gone', ({ route }) => route.parameters.pop()],
  ['no longer answers 200', ({ route }) => delete route.responses[200]],
  ['body.kind is now required', ({ input }) => input.required.push('kind')],
  ['body.kind lost the value b', ({ input }) => input.properties.kind.enum.pop()],
  ['body.id has a tighter maxLength', ({ input }) => input.properties.id.maxLength--],
  ['200.kind is gone', ({ reply }) => delete reply.properties.kind],
  ['200.id may now be absent', ({ reply }) => reply.required.pop()],
  ['200.id is no longer string', ({ reply }) => Object.assign(reply.properties.id, { type: 'integer' })],
  ['200.id can now be null', ({ reply }) => Object.assign(reply.properties.id, { type: ['string', 'null'] })],
])('it is a break when POST /things %s', (message, change) => {
  expect(breakingChanges(documentAfter(), documentAfter(change))).toEqual([`POST /things ${message}`]);
});

test('new routes, fields and values break nothing', () => {
  const grown = documentAfter(({ paths, route, input, reply }) => {
    paths['/more'] = { post: route };
    for (const { properties } of [input, reply]) {
      properties.note = { type: 'string' };
      properties.kind.enum.push('c');
    }
    reply.required.push('note');
  });
  expect(breakingChanges(documentAfter(), grown)).toEqual([]);
});
