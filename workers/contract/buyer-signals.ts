// A buyer's country, currency and language as people write them, read into the codes that stores expect.
// The pages use this too, so it imports nothing.

export const SIGNAL_NAMES = ['address_country', 'address_region', 'postal_code', 'language', 'currency'] as const;
export type SignalName = (typeof SIGNAL_NAMES)[number];

/** Each country's three-letter code, after its two-letter one where that is not how the three begin. */
const COUNTRIES =
  'AND:AD ARE:AE AFG ATG:AG AIA ALB ARM:AM AGO:AO ATA:AQ ARG ASM AUT:AT AUS ABW:AW ALA:AX AZE BIH:BA BRB:BB BGD:BD BEL BFA BGR BHR BDI:BI BEN:BJ BLM BMU BRN:BN BOL BES:BQ BRA BHS:BS BTN BVT BWA BLR:BY BLZ:BZ CAN CCK COD:CD CAF:CF COG:CG CHE CIV COK:CK CHL:CL CMR CHN:CN COL CRI CUB CPV:CV CUW:CW CXR CYP CZE DEU DJI DNK:DK DMA DOM DZA ECU EST:EE EGY ESH:EH ERI ESP ETH FIN FJI FLK:FK FSM:FM FRO:FO FRA GAB GBR GRD:GD GEO GUF:GF GGY GHA GIB GRL:GL GMB GIN:GN GLP:GP GNQ:GQ GRC SGS:GS GTM GUM GNB:GW GUY:GY HKG HMD HND HRV HTI HUN IDN IRL:IE ISR:IL IMN IND IOT IRQ:IQ IRN ISL ITA JEY JAM:JM JOR JPN KEN KGZ KHM KIR COM:KM KNA PRK:KP KOR:KR KWT CYM:KY KAZ:KZ LAO LBN LCA LIE LKA LBR:LR LSO LTU LUX LVA LBY:LY MAR MCO MDA MNE:ME MAF:MF MDG:MG MHL MKD MLI MMR MNG MAC:MO MNP:MP MTQ:MQ MRT MSR MLT:MT MUS MDV:MV MWI MEX:MX MYS MOZ:MZ NAM NCL NER NFK NGA NIC NLD NOR NPL NRU NIU:NU NZL OMN PAN PER PYF:PF PNG:PG PHL PAK:PK POL:PL SPM:PM PCN:PN PRI PSE PRT:PT PLW:PW PRY:PY QAT REU ROU SRB:RS RUS RWA SAU SLB:SB SYC:SC SDN SWE:SE SGP SHN SVN:SI SJM SVK:SK SLE SMR SEN:SN SOM SUR:SR SSD STP SLV:SV SXM SYR SWZ:SZ TCA TCD:TD ATF:TF TGO THA TJK TKL TLS TKM:TM TUN:TN TON TUR:TR TTO TUV:TV TWN TZA UKR:UA UGA UMI USA URY:UY UZB VAT VCT VEN VGB VIR VNM VUT WLF:WF WSM XKX YEM MYT:YT ZAF ZMB ZWE';
const OTHER_COUNTRY_NAMES = { UK: 'GB', 'Great Britain': 'GB', 'United States of America': 'US', Turkey: 'TR' };
const LETTERS = [...'abcdefghijklmnopqrstuvwxyz'];

function fold(name: string): string {
  return name
    .normalize('NFD')
    .toLowerCase()
    .replaceAll('&', 'and')
    .replace(/[^\p{L}\p{N}€]/gu, '');
}

function englishNames(type: Intl.DisplayNamesType, style: 'long' | 'short' = 'long'): Intl.DisplayNames {
  return new Intl.DisplayNames('en', { type, style, fallback: 'none' });
}

/** Finds a code by any of its names. The table is made on first use. */
function finder(entries: () => [name: string | undefined, code: string][]): (text: string) => string | undefined {
  let table: Map<string, string> | undefined;
  return (text) => {
    table ??= new Map(entries().flatMap(([name, code]) => (name ? [[fold(name), code] as const] : [])));
    return table.get(fold(text));
  };
}

const findCountry = finder(() => {
  const [long, short] = [englishNames('region'), englishNames('region', 'short')];
  const listed = COUNTRIES.split(' ').flatMap((entry) => {
    const [three = '', two = three.slice(0, 2)] = entry.split(':');
    return [two, three, long.of(two), short.of(two)].map((name): [string | undefined, string] => [name, two]);
  });
  return [...listed, ...Object.entries(OTHER_COUNTRY_NAMES)];
});

const findCurrencyByName = finder(() => {
  const names = englishNames('currency');
  const named = Intl.supportedValuesOf('currency').map((code): [string, string] => [names.of(code) ?? code, code]);
  return [['€', 'EUR'], ...named.map(([name, code]): [string, string] => [`${name}s`, code]), ...named];
});

const findLanguageByName = finder(() => {
  const names = englishNames('language');
  // A withdrawn code has the name of the one that replaced it.
  const codes = LETTERS.flatMap((first) => LETTERS.map((second) => new Intl.Locale(first + second).language));
  return codes.map((code) => [names.of(code), code]);
});

function findCurrency(text: string): string | undefined {
  return /^[a-z]{3}$/i.test(text) && englishNames('currency').of(text) ? text.toUpperCase() : findCurrencyByName(text);
}

function findLanguage(text: string): string | undefined {
  try {
    const tag = new Intl.Locale(text.replaceAll('_', '-'));
    if (englishNames('language').of(tag.language)) return tag.toString();
  } catch {
    // It is no tag, and may be a name.
  }
  return findLanguageByName(text);
}

const READERS: Partial<Record<SignalName, [find: (text: string) => string | undefined, kind: string, hint: string]>> = {
  address_country: [findCountry, 'country', 'its two-letter code, such as DE'],
  currency: [findCurrency, 'currency', 'its three-letter code, such as EUR'],
  language: [findLanguage, 'language', 'its tag, such as de-DE'],
};

/** The value to send, or the text as typed with the reason why it cannot be sent. Blank means that there is no signal. */
export function readSignal(name: SignalName, typed: string): { value: string; problem?: string } {
  const text = typed.trim();
  const reader = READERS[name];
  if (!reader || text === '') return { value: text };
  const [find, kind, hint] = reader;
  const value = find(text);
  return value ? { value } : { value: text, problem: `"${text.slice(0, 64)}" is not a known ${kind}. Give ${hint}` };
}

/** The signals that are not blank, each as its code where it has one. */
export function readSignals(typed: Partial<Record<SignalName, string>>): Partial<Record<SignalName, string>> {
  const read = SIGNAL_NAMES.map((name) => [name, readSignal(name, typed[name] ?? '').value]);
  return Object.fromEntries(read.filter(([, value]) => value));
}
