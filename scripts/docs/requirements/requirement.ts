import type { SpecPage } from '../../../workers/core/ucp/spec-pages.ts';

/** The rules that check it; or why none does, where `hidden` means that no outsider could see it broken. */
type Coverage = string[] | { unchecked: string } | { hidden: string };

/** The MUSTs that one page of the specification puts on a business, each in our own words. */
export interface PageRequirements {
  title: string;
  page: SpecPage;
  requirements: [requirement: string, coverage: Coverage][];
}
