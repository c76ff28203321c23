import { nearMiss } from '../near-miss.ts';
import { invalidField } from '../refusal.ts';
import { REPLY_RULES } from '../rules/all.ts';
import { AUDITED_PROFILE_RULES } from '../rules/profile/in-audit.ts';
import type { RuleInfo } from '../rules/rule.ts';
import { clip } from '../text.ts';

export const RULES: readonly RuleInfo[] = [...Object.values(REPLY_RULES).flat(), ...AUDITED_PROFILE_RULES];

/** Refuses an id that is no rule's, so that a typing mistake does not leave a rule on unnoticed. */
export function checkRuleIds(ids: readonly string[] = []): void {
  const unknown = ids.find((id) => !RULES.some((rule) => rule.id === id));
  if (unknown === undefined) return;
  const known = RULES.map(({ id }) => id);
  const spelt = nearMiss(unknown, known);
  const related = known.filter((id) => unknown.split('-').some((word) => word.length > 3 && id.includes(word)));
  const near = spelt ? [spelt] : related.slice(0, 5);
  const hint = near.length > 0 ? `Did you mean ${near.join(', ')}?` : 'docs/rules.md lists them.';
  throw invalidField('disabled_rules', `There is no rule "${clip(unknown, 64)}". ${hint}`);
}
