import type { Quality } from '../../../contract/tools.ts';
import { asObject } from '../../json.ts';
import { Budget } from '../../schema/budget.ts';
import { plural } from '../../text.ts';
import { estimateTokens } from '../../tokens.ts';
import { grade } from '../grade.ts';
import { bySeverity, type Evaluation, evaluate, type Severity } from '../rule.ts';
import { costRules } from './cost-rules.ts';
import { fieldRules } from './field-rules.ts';
import { listRules } from './list-rules.ts';
import { fieldsOf, outline } from './outline.ts';
import { providerRules } from './provider-rules.ts';
import type { ToolDefinition } from './tool-rule.ts';
import { toolRules } from './tool-rules.ts';

export const FINDINGS_PER_RULE = 5;
/** The part of a rule's weight that its first flaw costs, however many sound fields surround it. */
export const FIRST_FLAW_SHARE = 0.25;
/** The best score of a list in which something has an error. */
export const BEST_WITH_ERROR = 0.89;
const PATTERN_STEPS = 1_000_000;

const rules = [...toolRules, ...fieldRules, ...providerRules, ...costRules];

/** Grades each tool, in order, and the list. The list's own findings are those that no single tool has. */
export function gradeTools(tools: readonly ToolDefinition[]): { quality: Quality; each: Quality[] } {
  const budget = new Budget(PATTERN_STEPS);
  const each = tools.map((tool) => gradeTool(tool, budget));
  const tokens = each.reduce((sum, tool) => sum + tool.tokens, 0);
  const start = (100 * each.reduce((sum, tool) => sum + tool.score, 0)) / Math.max(each.length, 1);
  const hasError = each.some((tool) => tool.findings.some(({ severity }) => severity === 'error'));
  const ceiling = 100 * (hasError ? BEST_WITH_ERROR : 1);
  return { quality: qualityOf(evaluate(listRules, { tools, tokens }), tokens, { start, ceiling }), each };
}

function gradeTool({ name, description, input_schema }: ToolDefinition, budget: Budget): Quality {
  const tool = { name, description, input_schema };
  const root = asObject(input_schema);
  const nodes = outline(root);
  const tokens = estimateTokens(tool);
  return qualityOf(evaluate(rules, { ...tool, root, nodes, fields: fieldsOf(nodes), tokens, budget }), tokens);
}

function cost(_: Severity, { rule: { weight = 0 }, share }: Evaluation): number {
  return 100 * weight * (FIRST_FLAW_SHARE + (1 - FIRST_FLAW_SHARE) * share);
}

function qualityOf(evaluations: Evaluation[], tokens: number, bounds = {}): Quality {
  const findings = evaluations.flatMap(({ rule: { id, severity, fix }, violations }) => {
    const hidden = violations.length - FINDINGS_PER_RULE;
    return violations.slice(0, FINDINGS_PER_RULE).map(({ path = '$', message }, index) => {
      const more =
        hidden > 0 && index === FINDINGS_PER_RULE - 1 ? ` The same goes for ${plural(hidden, 'other')}.` : '';
      return { rule: id, severity, path, message: message + more, fix };
    });
  });
  return { ...grade(evaluations, { points: 100, cost, ...bounds }), tokens, findings: findings.sort(bySeverity) };
}
