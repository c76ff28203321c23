import { execSync } from 'node:child_process';
import { cpSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import packageJson from '../../../package.json' with { type: 'json' };
import { root } from '../../../scripts/paths.ts';
import { TOOLS } from '../../../workers/mcp/tools.ts';

test("the manual's line installs the skill from the package, and the skill names each tool", () => {
  const project = mkdtempSync(join(tmpdir(), 'cartwright-skill-'));
  onTestFinished(() => rmSync(project, { recursive: true }));
  for (const packed of packageJson.files.filter((name) => !name.startsWith('dist')))
    cpSync(join(root, packed), join(project, 'node_modules', 'cartwright', packed), { recursive: true });
  const [line] = /^mkdir .*skills.*$/m.exec(readFileSync(join(root, 'docs', 'mcp.md'), 'utf8'));
  execSync(line, { cwd: project });
  const skill = readFileSync(join(project, '.claude', 'skills', 'cartwright', 'SKILL.md'), 'utf8');
  expect(skill).toMatch(/^---\nname: cartwright\ndescription: .+\n---\n/);
  expect(skill.match(/(?<=^\| `)\w+/gm).sort()).toEqual(Object.keys(TOOLS).sort());
});
