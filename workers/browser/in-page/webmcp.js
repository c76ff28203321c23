// Runs before the page's own scripts. It watches how the page uses WebMCP, and lists and calls tools for the driver.
(() => {
  if (window !== window.top) return;
  const SOON_MS = 3000;
  const AT_ONCE_MS = 500;
  const { stringify } = JSON;
  const startTimer = window.setTimeout;
  const context = document.modelContext;
  const native = /native code/.test(context?.registerTool);
  const seen = { touched: false, legacy: false, rejections: [] };
  const legacyTools = new Map();
  let lastTimerDue = 0;
  let thrown;
  let followUpMs;

  const describe = (error) => String(error?.message ?? error).slice(0, 500);
  const formOf = (name) => [...document.forms].find((form) => form.getAttribute('toolname') === name);

  /** Our browser always has the API, so only an access shows that the page knows of it. */
  function watchAccess() {
    const original = Object.getOwnPropertyDescriptor(Document.prototype, 'modelContext');
    Object.defineProperty(Document.prototype, 'modelContext', {
      ...original,
      get() {
        seen.touched = true;
        return original.get.call(this);
      },
    });
  }

  /** The native API drops the message of what a tool throws, and pages seldom report a refused registration. */
  function watchRegistrations() {
    const prototype = Object.getPrototypeOf(context);
    const register = prototype.registerTool;
    prototype.registerTool = async function registerTool(tool, options) {
      // The polyfill refuses to share a tool with other origins. That is our lack, and must not cost the page its tool.
      const supported = native ? options : { signal: options?.signal };
      const run = tool?.execute;
      const watched = typeof run === 'function' ? Object.create(tool, { execute: { value: noting(run) } }) : tool;
      try {
        return await register.call(this, watched, supported);
      } catch (error) {
        const worthTelling = error?.name !== 'AbortError' && seen.rejections.length < 5;
        if (worthTelling) seen.rejections.push(`${String(tool?.name).slice(0, 80)}: ${describe(error)}`);
        throw error;
      }
    };
  }

  function noting(run) {
    return async (...input) => {
      try {
        return await run(...input);
      } catch (error) {
        thrown = describe(error);
        throw error;
      }
    };
  }

  /** The older API keeps a list of its own, so that a page which uses both registers nothing twice. */
  function standInForOlderApi() {
    const older = {
      registerTool(tool, options) {
        const unregister = () => legacyTools.delete(tool.name);
        legacyTools.set(tool.name, tool);
        options?.signal?.addEventListener('abort', unregister);
        return Object.assign(Promise.resolve(), { unregister });
      },
      unregisterTool: (name) => void legacyTools.delete(name),
      clearContext: () => legacyTools.clear(),
      provideContext({ tools = [] } = {}) {
        legacyTools.clear();
        for (const tool of tools) legacyTools.set(tool.name, tool);
      },
    };
    Object.defineProperty(navigator, 'modelContext', {
      configurable: true,
      get() {
        seen.legacy = true;
        return Object.assign(new EventTarget(), older);
      },
    });
  }

  /** A page with no short timer pending and no request in flight has nothing left that could add a tool. */
  function watchTimers() {
    window.setTimeout = function setTimeout(task, delay, ...rest) {
      if (delay <= SOON_MS) lastTimerDue = Math.max(lastTimerDue, performance.now() + Number(delay));
      if (!(delay > AT_ONCE_MS)) followUpMs = Math.max(followUpMs ?? 0, Number(delay) || 0);
      return startTimer(task, delay, ...rest);
    };
  }

  function summarise({ name, description, inputSchema, annotations }, source) {
    const form = source === 'form' ? formOf(name) : undefined;
    const needsPerson = form !== undefined && !form.hasAttribute('toolautosubmit');
    return { name, description, inputSchema, source, needsPerson, readOnly: annotations?.readOnlyHint === true };
  }

  async function listTools() {
    const current = (await context?.getTools()) ?? [];
    const older = [...legacyTools.values()].filter((tool) => !current.some(({ name }) => name === tool.name));
    return [
      ...current.map((tool) => summarise(tool, formOf(tool.name) ? 'form' : 'script')),
      ...older.map((tool) => summarise(tool, 'navigator')),
    ];
  }

  async function look() {
    const state = {
      ...seen,
      native,
      offered: context !== undefined,
      documentId: performance.timeOrigin,
      secure: window.isSecureContext,
      title: document.title,
      loaded: document.readyState === 'complete',
      timersPending: performance.now() < lastTimerDue + 20,
    };
    try {
      return stringify({ ...state, tools: await listTools() });
    } catch (error) {
      return stringify({ ...state, listingError: describe(error) });
    }
  }

  async function execute(name, input) {
    const tool = (await context.getTools()).find((candidate) => candidate.name === name);
    if (!tool) return legacyTools.get(name).execute(input, { requestUserInteraction: (ask) => ask() });
    const form = formOf(name);
    if (form && !form.hasAttribute('toolautosubmit')) {
      // Both events say that the form is filled in; which of them fires depends on the browser.
      const filled = new AbortController();
      const submit = () => {
        filled.abort();
        startTimer(() => HTMLFormElement.prototype.requestSubmit.call(form));
      };
      for (const target of [window, context])
        target.addEventListener('toolactivated', submit, { signal: filled.signal });
    }
    return context.executeTool(tool, native ? input : stringify(input));
  }

  async function call(name, inputText) {
    thrown = followUpMs = undefined;
    try {
      const result = await execute(name, JSON.parse(inputText));
      return stringify({ text: typeof result === 'string' ? result : (stringify(result) ?? 'null'), followUpMs });
    } catch (error) {
      return stringify({ error: thrown ?? describe(error) });
    }
  }

  if (context) {
    watchAccess();
    watchRegistrations();
    standInForOlderApi();
  }
  watchTimers();
  Object.defineProperty(window, Symbol.for('cartwright'), { value: Object.freeze({ look, call }) });
})();
