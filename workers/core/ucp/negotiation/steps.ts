import type { Negotiation } from '../../../contract/discover.ts';
import { clip, plural } from '../../text.ts';
import { type ProfileChoice, shopifyFixtureFor } from '../platform-profile.ts';
import type { Intersection } from './negotiate.ts';
import type { VersionChoice } from './version.ts';

type Step = Negotiation['steps'][number];
type StepResult = Omit<Step, 'id'>;

const STEPS = ['discover', 'version', 'intersect', 'extensions', 'prompt_variant'] as const;

const VARIANTS: Record<Negotiation['prompt_variant'], string> = {
  shopping: 'an agent can find products and buy them',
  checkout_only: 'an agent can check out, but must be given item ids',
  catalog_only: 'an agent can find products, but not buy them',
  lodging: 'an agent can book a stay',
  generic: 'no catalog, checkout or booking is active, so an agent goes by the tools alone',
};

export interface Agreement {
  declared: string | null;
  choice: VersionChoice;
  /** False when the choice is an older profile that was not fetched, because only a file was given. */
  fetched: boolean;
  intersection: Intersection;
  /** Null when no store was contacted. */
  profile: ProfileChoice | null;
}

/** The readout of a negotiation that went through. `source` says where the profile was read. */
export function describeNegotiation(source: string, agreement: Agreement): Negotiation {
  const { choice, intersection, profile } = agreement;
  const variant = intersection.promptVariant;
  return {
    steps: inOrder([
      { status: 'pass', detail: source },
      versionStep(agreement),
      intersectStep(intersection),
      extensionsStep(intersection),
      { status: variant === 'generic' ? 'warn' : 'pass', detail: `${variant}: ${VARIANTS[variant]}.` },
    ]),
    version: choice.version,
    prompt_variant: variant,
    profile,
  };
}

/** The readout of one that stopped: at the version if a profile was read from `source`, else at discovery. */
export function describeBreakdown(reason: string, source?: string): Negotiation {
  const passed: StepResult[] = source ? [{ status: 'pass', detail: source }] : [];
  const steps = inOrder([...passed, { status: 'fail', detail: reason }]);
  return { steps, version: null, prompt_variant: 'generic', profile: null };
}

function inOrder(results: StepResult[]): Step[] {
  return STEPS.map((id, index) => ({ id, ...(results[index] ?? { status: 'skip', detail: 'Not reached.' }) }));
}

function versionStep({ declared, choice, fetched, profile }: Agreement): StepResult {
  const { version, how } = choice;
  const theirs = declared === null ? 'no version' : clip(declared, 40);
  const selection = {
    declared: `Both sides speak ${version}.`,
    listed: `The store declares ${theirs}; of its supported_versions, Cartwright speaks ${version}.`,
    nearest: `${theirs} was never released, so the store is treated as ${version}. It may refuse that.`,
    shape: `The store declares ${theirs}, so it is treated as ${version}, going by the profile's shape.`,
  }[how];
  const mismatched = profile?.source === 'shopify' && shopifyFixtureFor(version) !== version;
  const sound = (how === 'declared' || how === 'listed') && fetched && !mismatched;
  const sentences = [
    selection,
    !fetched && 'That profile was not fetched, since only a file was given.',
    profile && namedProfile(profile),
    mismatched && `It is for ${shopifyFixtureFor(version)}, which the store may refuse: set CARTWRIGHT_PROFILE_URL.`,
  ];
  return { status: sound ? 'pass' : 'warn', detail: sentences.filter(Boolean).join(' ') };
}

function namedProfile({ source, url }: ProfileChoice): string {
  if (source === 'setting') return `Requests name the configured platform profile, ${url}.`;
  if (source === 'own') return `Requests name Cartwright's own platform profile, ${url}.`;
  return `The store cannot reach this machine, so requests name the test profile that Shopify hosts, ${url}.`;
}

function intersectStep({ capabilities }: Intersection): StepResult {
  if (capabilities.length === 0) return { status: 'warn', detail: 'The store declares no capabilities.' };
  const count = (wanted: string): number => capabilities.filter(({ status }) => status === wanted).length;
  const tally = `${count('active')} active, ${count('passthrough')} passed through, ${count('excluded')} excluded`;
  const detail = `${plural(capabilities.length, 'capability', 'capabilities')}: ${tally}.`;
  if (count('active') === 0) return { status: 'fail', detail };
  return { status: count('excluded') > 0 ? 'warn' : 'pass', detail };
}

function extensionsStep({ extensions }: Intersection): StepResult {
  if (extensions.length === 0) return { status: 'pass', detail: 'There are no extensions to tie to a parent.' };
  const short = (name: string): string => name.replace(/^dev\.ucp\.\w+\./, '');
  const orphans = extensions.filter(({ parents }) => parents.length === 0).map(({ name }) => name);
  const ties = extensions
    .filter(({ parents }) => parents.length > 0)
    .map(({ name, parents }) => `${short(name)} extends ${parents.map(short).join(' and ')}`);
  const sentences = [
    ties.length > 0 && `${clip(ties.join('; '), 600)}.`,
    orphans.length > 0 && `Dropped for want of a parent: ${clip(orphans.join(', '), 400)}.`,
  ];
  return { status: orphans.length > 0 ? 'warn' : 'pass', detail: sentences.filter(Boolean).join(' ') };
}
