// biome-ignore-all lint/suspicious/noExplicitAny: an OpenAPI document is walked as plain JSON

type Direction = 'request' | 'response';

const LOWER_BOUNDS = ['minimum', 'minLength', 'minItems'];
const UPPER_BOUNDS = ['maximum', 'maxLength', 'maxItems'];

/** What would break a program written against `released`: it must still be accepted, and still be given what it was. */
export function breakingChanges(released: any, current: any): string[] {
  const resolve = (document: any, schema: any) =>
    schema?.$ref ? document.components.schemas[schema.$ref.split('/').at(-1)] : schema;

  function alternatives(document: any, reference: any): any[] {
    const schema = resolve(document, reference) ?? {};
    const { anyOf, oneOf, allOf, type } = schema;
    if (anyOf ?? oneOf) return (anyOf ?? oneOf).flatMap((each: any) => alternatives(document, each));
    if (allOf) return allOf.flatMap((each: any) => alternatives(document, each));
    return Array.isArray(type) ? type.map((each) => ({ ...schema, type: each })) : [schema];
  }

  function compare(was: any, is: any, direction: Direction, at: string): string[] {
    const [olds, news] = [alternatives(released, was), alternatives(current, is)];
    const found = olds.flatMap((old) => {
      const attempts = news.map((now) => compareOne(old, now, direction, at));
      return attempts.toSorted((a, b) => a.length - b.length)[0];
    });
    const isNewlyNull =
      direction === 'response' &&
      news.some(({ type }) => type === 'null') &&
      olds.every(({ type }) => type && type !== 'null');
    return isNewlyNull ? [...found, `${at} can now be null`] : found;
  }

  function compareOne(was: any, is: any, direction: Direction, at: string): string[] {
    if (was.type && was.type !== is.type && (is.type || direction === 'response'))
      return [`${at} is no longer ${was.type}`];
    const lacking = (all: any[] = [], within: any[] = []) => all.filter((each) => !within.includes(each));
    const found = (is.enum ? lacking(was.enum, is.enum) : []).map((value) => `${at} lost the value ${value}`);
    for (const [name, field] of Object.entries(was.properties ?? {})) {
      found.push(
        ...(is.properties?.[name]
          ? compare(field, is.properties[name], direction, `${at}.${name}`)
          : [`${at}.${name} is gone`]),
      );
    }
    if (was.items) found.push(...compare(was.items, is.items, direction, `${at}[]`));
    if (direction === 'response')
      return [...found, ...lacking(was.required, is.required).map((name) => `${at}.${name} may now be absent`)];
    const tightened = [
      ...LOWER_BOUNDS.filter((bound) => is[bound] > (was[bound] ?? -Infinity)),
      ...UPPER_BOUNDS.filter((bound) => is[bound] < (was[bound] ?? Infinity)),
      ...(is.enum && !was.enum ? ['enum'] : []),
    ];
    return [
      ...found,
      ...lacking(is.required, was.required).map((name) => `${at}.${name} is now required`),
      ...tightened.map((bound) => `${at} has a tighter ${bound}`),
    ];
  }

  function queryOf({ parameters = [] }: any) {
    const query = parameters.filter((parameter: any) => parameter.in === 'query');
    const required = query.flatMap(({ name, required }: any) => (required ? name : []));
    return {
      type: 'object',
      required,
      properties: Object.fromEntries(query.map(({ name, schema }: any) => [name, schema])),
    };
  }

  function compareBodies(was: any, is: any, direction: Direction, at: string) {
    return Object.entries<any>(was?.content ?? {}).flatMap(([type, { schema }]) =>
      is?.content?.[type] ? compare(schema, is.content[type].schema, direction, at) : [`${at} is no longer ${type}`],
    );
  }

  return Object.entries<any>(released.paths).flatMap(([path, methods]) =>
    Object.entries<any>(methods).flatMap(([method, was]) => {
      const is = current.paths[path]?.[method];
      const route = `${method.toUpperCase()} ${path}`;
      if (!is) return [`${route} is gone`];
      return [
        ...(JSON.stringify(was.security) === JSON.stringify(is.security) ? [] : [`${route} needs another ability`]),
        ...compare(queryOf(was), queryOf(is), 'request', `${route} query`),
        ...compareBodies(was.requestBody, is.requestBody, 'request', `${route} body`),
        ...Object.entries(was.responses).flatMap(([status, response]) =>
          is.responses[status]
            ? compareBodies(response, is.responses[status], 'response', `${route} ${status}`)
            : [`${route} no longer answers ${status}`],
        ),
      ];
    }),
  );
}
