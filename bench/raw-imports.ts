import { readFileSync } from 'node:fs';
import { registerHooks } from 'node:module';

// The test stores' pages import their assets as text, which otherwise only the bundlers understand.
registerHooks({
  load(url, context, next) {
    if (!url.endsWith('?raw')) return next(url, context);
    const source = `export default ${JSON.stringify(readFileSync(new URL(url), 'utf8'))};`;
    return { format: 'module', source, shortCircuit: true };
  },
});
