import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { root } from './paths.ts';

// Each module in scripts/docs/ with a default export writes the page of the same name, or the file that it names. `--check` only compares.
const checkOnly = process.argv.includes('--check');
for (const file of readdirSync(join(root, 'scripts', 'docs')).filter((name) => name.endsWith('.ts'))) {
  const { default: render, name }: { default?: () => string | Promise<string>; name?: string } = await import(
    `./docs/${file}`
  );
  if (!render) continue;
  const page = join('docs', name ?? file.replace(/\.ts$/, '.md'));
  const path = join(root, page);
  const text = await render();
  if (existsSync(path) && readFileSync(path, 'utf8') === text) continue;
  if (checkOnly) {
    console.error(`${page} is out of date. Run: npm run docs`);
    process.exitCode = 1;
  } else {
    writeFileSync(path, text);
    console.log(`Wrote ${page}`);
  }
}
