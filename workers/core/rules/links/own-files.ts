import { parseUrl } from '../../http/address.ts';
import { defineProbe, type Fixtures } from '../../scenarios/scenario.ts';
import { clip } from '../../text.ts';
import { type AuditRule, each } from '../audit-rule.ts';
import { follow, isStoresOwn, visitOf } from './follow.ts';

const STEPS = Array.from({ length: 32 }, (_, index) => `file-${index + 1}`);
/** A public store's share. */
const FEW = 3;
const NONE = 'The profile names no file on the store itself.';

function ownFiles(known: Fixtures): string[] {
  const { services = [], capabilities = [], handlers = [] } = known.profile ?? {};
  const urls = [...services, ...capabilities, ...handlers].flatMap(({ schema, spec }) =>
    [schema, spec].flatMap((link) => parseUrl(link ?? '') ?? []),
  );
  const own = urls.filter((url) => url.host === known.store.merchant || isStoresOwn(url, known));
  return [...new Set(own.map(({ href }) => href))].slice(
    0,
    known.options.local || known.options.sandbox ? STEPS.length : FEW,
  );
}

const ownFilesProbe = defineProbe({
  id: 'own-files',
  priority: 23,
  once: true,
  steps: STEPS,
  requests: FEW,
  skipIf: (known) => ownFiles(known).length === 0 && NONE,
  run: (context) =>
    Promise.all(ownFiles(context).map((url, index) => follow(context, `${STEPS[index]}`, url, { accept: '*/*' }))),
});

export const ownFilesRule: AuditRule = {
  id: 'own-files',
  title: 'The files that the profile names on the store itself open',
  severity: 'warning',
  practical: true,
  page: 'overview',
  fix: 'Serve each `schema` and `spec` at the address that the profile gives. An agent that composes schemas fetches them.',
  needs: [ownFilesProbe],
  check(audit) {
    const visits = STEPS.map((step) => visitOf(audit, ownFilesProbe, step, 'file'));
    return each(
      visits.filter((visit) => typeof visit !== 'string'),
      `${visits[0]}`,
      ({ exchange, broken }) =>
        broken !== undefined && {
          message: `A file that the profile names, ${clip(exchange?.request.url ?? '', 150)}, ${broken}.`,
          path: '$.ucp',
          exchange_id: exchange?.id,
        },
    );
  },
};
