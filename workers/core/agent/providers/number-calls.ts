import { jsonValueOf } from '../../http/parse-json.ts';
import { asArray, asObject, isObject, type JsonObject, objectsIn } from '../../json.ts';
import { toJson } from '../../json-text.ts';

/** Workers AI's client takes a streamed tool call with no `index` for more of the first, so this gives each its own. */
export function withNumberedCalls(response: Response): Response {
  if (!response.ok || !response.body) return response;
  const number = callNumberer();
  let rest = '';
  const lines = new TransformStream<string, string>({
    transform(text, controller): void {
      const end = text.lastIndexOf('\n') + 1;
      if (end > 0) controller.enqueue((rest + text.slice(0, end)).replace(/^data:.*"tool_calls".*/gm, number));
      rest = end > 0 ? text.slice(end) : rest + text;
    },
    flush: (controller) => controller.enqueue(rest.replace(/^data:.*"tool_calls".*/, number)),
  });
  const body = response.body.pipeThrough(new TextDecoderStream()).pipeThrough(lines);
  return new Response(body.pipeThrough(new TextEncoderStream()), response);
}

function callNumberer(): (line: string) => string {
  let open = { index: -1, name: undefined as unknown, id: undefined as unknown, written: '' };
  const place = (call: JsonObject): void => {
    const { name, arguments: args } = isObject(call.function) ? call.function : call;
    // Some servers repeat the name with each piece of the arguments.
    const isAnother = name !== open.name || (call.id ?? open.id) !== open.id || isObject(jsonValueOf(open.written));
    const next = name && isAnother ? open.index + 1 : Math.max(open.index, 0);
    const index = typeof call.index === 'number' ? call.index : next;
    if (index !== open.index) open = { index, name, id: call.id, written: '' };
    open.written += typeof args === 'string' ? args : args ? toJson(args) : '';
    call.index = index;
  };
  return (line) => {
    const event = jsonValueOf(line.slice('data:'.length));
    if (!isObject(event)) return line;
    const { delta } = asObject(asArray(event.choices)[0]);
    for (const call of [...objectsIn(event.tool_calls), ...objectsIn(asObject(delta).tool_calls)]) place(call);
    return `data: ${toJson(event)}`;
  };
}
