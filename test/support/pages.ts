export function htmlPage(body: string, init: ResponseInit = {}) {
  const headers = { 'content-type': 'text/html; charset=utf-8', ...init.headers };
  return new Response(`<!doctype html><title>Fixture</title><link rel="icon" href="data:,">${body}`, {
    ...init,
    headers,
  });
}

/** A statement that registers a WebMCP tool, whose `execute` is the given source text. */
export function register(name: string, execute = '() => "done"', on = 'document') {
  const inputSchema = { type: 'object', properties: { n: { type: 'integer' } } };
  const described = JSON.stringify({ name, description: 'A tool for the tests.', inputSchema });
  return `${on}.modelContext.registerTool({ ...${described}, execute: ${execute} });`;
}

export function scriptPage(...statements: string[]) {
  return htmlPage(`<script>${statements.join('\n')}</script>`);
}

/** One of each kind of tool, which must behave alike under the browser's own API and under the polyfill. */
export function toolsPage() {
  return htmlPage(`
    <form toolname="find_store" tooldescription="Finds a store." toolautosubmit action="/found"><input name="city"></form>
    <form id="ask" toolname="ask_question" tooldescription="Asks the staff."><input name="text"><button>Ask</button></form>
    <script>
      let count = 0;
      ask.onsubmit = (event) => { event.preventDefault(); event.respondWith(Promise.resolve('Asked: ' + ask.text.value)); };
      ${register('add', '({ n }) => ({ count: count += n })')}
      document.modelContext.registerTool(
        { name: 'shared', description: 'Also for another origin.', execute() {} },
        { exposedTo: ['https://agent.example.org'] },
      );
      ${register('break_down', '() => { throw new Error("Out of order") }')}
      ${register('show_sale', '() => { setTimeout(() => location.assign("/sale"), 200); return "Going"; }')}
      ${register('never_answer', '() => new Promise(() => {})')}
      ${register('leave_mark', '() => { document.cookie = "mark=1"; localStorage.mark = 1; }')}
      ${register('read_mark', '() => ({ cookie: document.cookie, stored: localStorage.length })')}
      ${register('place_order', '() => fetch("/ordered").then(() => "ordered")')}
    </script>`);
}

export function toolNames(reply: { tools: { name: string }[] }) {
  return reply.tools.map(({ name }) => name).sort();
}
