import type { AuditInput } from '../../contract/audits.ts';
import { nearMiss } from '../near-miss.ts';
import { invalidField } from '../request-error.ts';
import { REPLY_RULES } from '../rules/all.ts';
import { AUDITED_PROFILE_RULES } from '../rules/profile/in-audit.ts';
import type { RuleInfo } from '../rules/rule.ts';
import { clip } from '../text.ts';

export const RULES: readonly RuleInfo[] = [...Object.values(REPLY_RULES).flat(), ...AUDITED_PROFILE_RULES];

export type RuleChoices = Pick<AuditInput, 'disabled_rules' | 'only_rules' | 'baseline'>;

/** The rules to judge by. An id that is no rule's is refused, so that a typing mistake cannot pass unnoticed. */
export function chooseRules({ disabled_rules = [], only_rules = [] }: RuleChoices): RuleInfo[] {
  checkIds('disabled_rules', disabled_rules);
  checkIds('only_rules', only_rules);
  return RULES.filter(({ id }) => !disabled_rules.includes(id) && (only_rules.length === 0 || only_rules.includes(id)));
}

export function checkIds(field: string, ids: readonly string[]): void {
  const unknown = ids.find((id) => !RULES.some((rule) => rule.id === id));
  if (unknown === undefined) return;
  const known = RULES.map(({ id }) => id);
  const spelt = nearMiss(unknown, known);
  const related = known.filter((id) => unknown.split('-').some((word) => word.length > 3 && id.includes(word)));
  const near = spelt ? [spelt] : related.slice(0, 5);
  const hint = near.length > 0 ? `Did you mean ${near.join(', ')}?` : 'docs/rules.md lists them.';
  throw invalidField(field, `There is no rule "${clip(unknown, 64)}". ${hint}`);
}
