import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { judgeFraming } from '../../../workers/core/embedded/framing.ts';
import { embeddedOffer, frameUrl, unframeable } from '../../../workers/core/embedded/offer.ts';

const PAGE = 'https://shop.example.com/checkout/1';
const HOST = 'https://app.example.org';
const CSP = 'content-security-policy';
const XFO = 'x-frame-options';

test.each([
  [{}, null],
  [{ [XFO]: 'DENY' }, XFO],
  [{ [XFO]: 'sameorigin' }, XFO],
  [{ [XFO]: 'ALLOWALL, SAMEORIGIN' }, XFO],
  [{ [XFO]: 'ALLOW-FROM https://other.example.com' }, null],
  [{ [XFO]: 'DENY', [CSP]: `frame-ancestors ${HOST}` }, null],
  [{ [XFO]: 'DENY', [CSP]: 'default-src *' }, XFO],
  [{ [CSP]: "default-src 'none'" }, null],
  [{ [`${CSP}-report-only`]: "frame-ancestors 'none'" }, null],
  [{ [CSP]: "frame-ancestors 'none'" }, CSP],
  [{ [CSP]: 'frame-ancestors' }, CSP],
  [{ [CSP]: "img-src *; FRAME-ANCESTORS 'self'" }, CSP],
  [{ [CSP]: 'frame-ancestors *' }, null],
  [{ [CSP]: 'frame-ancestors https:' }, null],
  [{ [CSP]: 'frame-ancestors *.example.org' }, null],
  [{ [CSP]: 'frame-ancestors *.app.example.org example.org' }, CSP],
  [{ [CSP]: 'frame-ancestors http://APP.example.org' }, null],
  [{ [CSP]: 'frame-ancestors app.example.org:443' }, null],
  [{ [CSP]: 'frame-ancestors app.example.org:8443' }, CSP],
  [{ [CSP]: "frame-ancestors *, frame-ancestors 'self'" }, CSP],
])('%j is refused by %s', (headers, header) => {
  expect(judgeFraming(headers, PAGE, HOST)).toMatchObject({ allowed: header === null, header });
});

test('a source with no scheme or port does not allow a development host', () => {
  const judge = (sources: string) =>
    judgeFraming({ [CSP]: `frame-ancestors ${sources}` }, PAGE, 'http://localhost:8787');
  expect(['localhost:8787', 'http://localhost', 'http://localhost:*'].map((each) => judge(each).allowed)).toEqual([
    false,
    false,
    true,
  ]);
});

test('the line that it offers keeps the present sources, and does allow the host', () => {
  const source = fc.oneof(fc.constantFrom("'self'", "'none'", 'https://a.example.com', '*.example.net'), fc.string());
  const property = fc.property(fc.array(source), fc.constantFrom('', 'DENY', 'SAMEORIGIN'), (sources, options) => {
    const before = judgeFraming({ [XFO]: options, [CSP]: `frame-ancestors ${sources.join(' ')}` }, PAGE, HOST);
    fc.pre(before.header !== null);
    const line = String(before.allow_with).replace('Content-Security-Policy: ', '');
    expect(judgeFraming({ [XFO]: options, [CSP]: line }, PAGE, HOST).allowed).toBe(true);
  });
  fc.assert(property, { seed: 4 });
  expect(judgeFraming({ [XFO]: 'SAMEORIGIN' }, PAGE, HOST).allow_with).toBe(
    `Content-Security-Policy: frame-ancestors 'self' ${HOST}`,
  );
});

test('a host frames neither its own origin nor plain HTTP', () => {
  expect(unframeable(`${HOST}/settings`, HOST)?.message).toContain("host's own origin");
  expect(unframeable('http://shop.example.com/', HOST)?.message).toContain('served over HTTP');
  expect(unframeable('http://stores.localhost:1/', HOST)).toBeUndefined();
});

const checkout = { id: 'c', status: 'incomplete', line_items: [], continue_url: `${PAGE}?sig=a%20b~#top` };
const entry = { transport: 'embedded', version: '2026-04-08', config: { delegate: ['payment.credential', 'x.y'] } };
const embedding = { ...checkout, ucp: { services: { 'dev.ucp.shopping': [entry] } } };

test('asks for the delegations that both sides have, and leaves a signed query as it is', () => {
  const offer = embeddedOffer(embedding);
  expect(offer && frameUrl(offer, 'dark')).toBe(
    `${PAGE}?sig=a%20b~&ec_version=2026-04-08&ec_delegate=payment.credential&ec_color_scheme=dark#top`,
  );
});

test('offers only an open checkout of a store that embeds', () => {
  expect(embeddedOffer(checkout)).toBeUndefined();
  expect(embeddedOffer(checkout, '2026-01-11')?.version).toBe('2026-01-11');
  expect(embeddedOffer({ ...embedding, status: 'completed' })).toBeUndefined();
  expect(embeddedOffer({ ...embedding, status: undefined })).toBeUndefined();
  expect(embeddedOffer({ ...embedding, continue_url: 'javascript:alert(1)' })).toBeUndefined();
});
