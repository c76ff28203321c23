import type { CommercePlatform, Owner } from '../../contract/common.ts';

/** A few words, for beside a finding's heading. */
export function ownerLabel({ party }: Owner): string {
  return party === 'platform' ? "Shopify's to fix" : 'Yours to fix';
}

type Flaws = readonly { owner?: Owner }[];

/** How findings or failed checks divide. Empty when there are none. */
export function ownersTally(flaws: Flaws): string {
  const count = (party: Owner['party']): number => flaws.filter(({ owner }) => owner?.party === party).length;
  const [theirs, yours] = [count('platform'), count('merchant')];
  return theirs + yours > 0 ? `Yours to fix: ${yours || 'none'}. Only Shopify can fix: ${theirs || 'none'}.` : '';
}

/** Where the store runs, how we know, and the tally. Empty at a store on no platform that we know. */
export function ownersLine(platform: CommercePlatform | undefined, flaws: Flaws): string {
  if (!platform) return '';
  const sentences = [
    `This store runs on ${platform.name}: ${new Intl.ListFormat('en').format(platform.evidence)}.`,
    ownersTally(flaws),
    flaws.some(({ owner }) => owner?.party === 'platform') && 'The grade counts both, since an agent meets both.',
  ];
  return sentences.filter(Boolean).join(' ');
}
