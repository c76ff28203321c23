import { REPLY_RULE_GROUPS } from '../checks/reply/all.ts';
import type { RuleInfo } from '../checks/reply/rule.ts';
import { nearMiss } from '../near-miss.ts';
import { invalidField } from '../refusal.ts';
import { clip } from '../text.ts';
import { PROFILE_RULES } from './profile-rules.ts';

export const RULES: readonly RuleInfo[] = [...Object.values(REPLY_RULE_GROUPS).flat(), ...PROFILE_RULES];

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
