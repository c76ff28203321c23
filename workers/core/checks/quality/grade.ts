import type { Quality, QualityFinding } from '../../../contract/tools.ts';
import { bySeverity, gradeFor } from '../../grade.ts';
import { asObject } from '../../json.ts';
import { Budget } from '../../schema/budget.ts';
import { plural } from '../../text.ts';
import { estimateTokens } from '../../tokens.ts';
import { costRules } from './cost-rules.ts';
import { fieldRules } from './field-rules.ts';
import { listRules } from './list-rules.ts';
import { fieldsOf, outline } from './outline.ts';
import { providerRules } from './provider-rules.ts';
import type { Flaw, ListedTool, Rule } from './rule.ts';
import { toolRules } from './tool-rules.ts';

export const FINDINGS_PER_RULE = 5;
/** The part of a rule's weight that its first flaw costs, however many sound fields surround it. */
export const FIRST_FLAW_SHARE = 0.25;
/** The best score of a list in which something has an error. */
export const BEST_WITH_ERROR = 0.89;
const PATTERN_STEPS = 1_000_000;

const rules = [...toolRules, ...fieldRules, ...providerRules, ...costRules];

/** Grades each tool, in order, and the list. The list's own findings are those that no single tool has. */
export function gradeTools(tools: readonly ListedTool[]): { quality: Quality; each: Quality[] } {
  const budget = new Budget(PATTERN_STEPS);
  const each = tools.map((tool) => gradeTool(tool, budget));
  const tokens = each.reduce((sum, tool) => sum + tool.tokens, 0);
  const mean = each.reduce((sum, tool) => sum + tool.score, 0) / Math.max(each.length, 1);
  const { penalty, findings } = judge(listRules, { tools, tokens });
  const hasError = each.some((tool) => tool.findings.some(({ severity }) => severity === 'error'));
  return { quality: toQuality(Math.min(mean - penalty, hasError ? BEST_WITH_ERROR : 1), tokens, findings), each };
}

function gradeTool({ name, description, input_schema }: ListedTool, budget: Budget): Quality {
  const tool = { name, description, input_schema };
  const root = asObject(input_schema);
  const nodes = outline(root);
  const tokens = estimateTokens(tool);
  const { penalty, findings } = judge(rules, { ...tool, root, nodes, fields: fieldsOf(nodes), tokens, budget });
  return toQuality(1 - penalty, tokens, findings);
}

function judge<Subject>(list: Rule<Subject>[], subject: Subject): { penalty: number; findings: QualityFinding[] } {
  let penalty = 0;
  const findings: QualityFinding[] = [];
  for (const rule of list) {
    const flaws = rule.find(subject);
    if (flaws.length === 0) continue;
    const share = rule.outOf ? Math.min(flaws.length / rule.outOf(subject), 1) : 1;
    penalty += rule.weight * (FIRST_FLAW_SHARE + (1 - FIRST_FLAW_SHARE) * share);
    findings.push(...word(rule, flaws));
  }
  findings.sort(bySeverity);
  return { penalty, findings };
}

function word({ id, severity, fix }: Pick<Rule, 'id' | 'severity' | 'fix'>, flaws: Flaw[]): QualityFinding[] {
  const hidden = flaws.length - FINDINGS_PER_RULE;
  return flaws.slice(0, FINDINGS_PER_RULE).map((flaw, index) => {
    const { path, message } = flaw();
    const more = hidden > 0 && index === FINDINGS_PER_RULE - 1 ? ` The same goes for ${plural(hidden, 'other')}.` : '';
    return { rule: id, severity, path, message: message + more, fix };
  });
}

function toQuality(exact: number, tokens: number, findings: QualityFinding[]): Quality {
  const score = Math.round(Math.max(exact, 0) * 100) / 100;
  return { grade: gradeFor(score), score, tokens, findings };
}
