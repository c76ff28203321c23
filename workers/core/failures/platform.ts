import { defineFailures } from './define.ts';

export const platformFailure = defineFailures('platform', {
  profile_unreachable: {
    message: "The store could not fetch Cartwright's platform profile.",
    fix: "This is our side's problem, not the store's. Publish the file that `cartwright profile` prints at an HTTPS address that the store can reach, and name it in `CARTWRIGHT_PROFILE_URL` (`--profile-url`).",
    cases: {
      not_named: {
        message: 'The store found no usable platform profile address in the request.',
        fix: 'This is our side\'s problem, not the store\'s. With `raw`, put the address in `meta["ucp-agent"].profile` yourself. Otherwise name a public HTTPS copy of `cartwright profile` in `CARTWRIGHT_PROFILE_URL` (`--profile-url`).',
      },
      malformed: {
        message: 'The store fetched the platform profile that we named, and could not use it.',
        fix: "This is our side's problem, not the store's. Serve what `cartwright profile` prints, unchanged, as JSON with `Cache-Control: public, max-age=60` and no redirect, at the address in `CARTWRIGHT_PROFILE_URL`.",
      },
    },
  },
});
