// What a share makes of a member, by its name in the form that `normaliseName` gives. What a person typed is masked
// unless it is listed as harmless. What a store said is masked where it is listed as private.

const CREDENTIAL_LEAF =
  '(?:token|secret|password|apikey|mandate|cookie)$|^(?:credential|auth|authorization|cardnumber|pan|cv[cv]2?|cryptogram|pin|pincode|iban|accountnumber|mcpsessionid)$';
const CREDENTIAL_GROUP = '^(?:credentials?|tokenizationdata|paymentmethoddata|card|token)$';

const PERSONAL_LEAF =
  '(?:email|emailaddress|phone|phonenumber|mobile|buyerip)$|^(?:(?:first|last|full|given|family|middle|cardholder|customer|buyer|guest|recipient|contact)name|line[12]|street|(?:street|extended|shipping|billing|delivery|ip)?address(?:line)?[12]?|addresslocality|postalcode|postcode|zip|zipcode|birthdate|dateofbirth|lastdigits|last4|expiry(?:month|year)|latitude|longitude)$';
const PERSONAL_GROUP =
  '(?:address|addresses|addressestoadd)$|^(?:buyer|buyeridentity|booker|guests?|customer|contact|recipient|billing|shipto|billto|destinations?)$';

/** A member whose value is private. */
export const PRIVATE_LEAF = new RegExp(`${CREDENTIAL_LEAF}|${PERSONAL_LEAF}`);

/** A member under which everything is private, whatever it is called. */
export const PRIVATE_GROUP = new RegExp(`${CREDENTIAL_GROUP}|${PERSONAL_GROUP}`);

/** Members that give a message its structure and identify nobody, even inside a private group. */
export const STRUCTURAL =
  /^(?:id|type|role|kind|status|code|layer|transport|currency|consent|(?:address)?country|countrycode|cardnumbertype)$/;

/** A hotel's or a shop's own address is public. */
export const PREMISES = /^(?:property|properties|locations)$/;

/** A schema names private members, and gives examples of them, without holding any. */
export const SCHEMA = /^(?:input|output)schema$/;

/** Members whose value, if it is one plain token, is a term of ours or of the protocol and no echo. */
export const TERM =
  /^(?:type|role|kind|status|code|layer|(?:requested)?transport|tools?|method|effect|needs|outcome|connection|model|provider|blame|severity|source|change|direction|channel|api|reached|stalereason|errortype|promptvariant|replysignature|omitted|runid)$/;

/** Members around a call's own, which are no part of a field's name. */
export const ENVELOPE = /^(?:params|result|cart|checkout|catalog|booking)$/;

/** Where a store describes what it sells to anyone. */
export const CATALOG = /^(?:products?|variants|property|properties)$/;

const PICTURE =
  /^(?!.*(?:qr|barcode|ticket)).*(?:image|media|thumbnail|logo|photo|picture|icon|cardart)s?(?:url|src)?s?$/;

export function isPicture(name: string, parent: string): boolean {
  return PICTURE.test(/^(?:url|src|href)$/.test(name) ? parent : name);
}

const THING =
  'item|lineitem|line|product|variant|productvariant|merchandise|cart|checkout|order|booking|offer|quote|hold|property|stay|room|roomtype|roomrate|accommodationtype|rate|rateplan|option|method|group|destination|instrument|handler|term';
const THING_NAME = new RegExp(`^(?:|(?:add|update|remove)?(?:${THING})s?|selected|ucp)$`);
const THING_ID = new RegExp(`^(?:selected|remove)?(?:${THING})ids?$`);
const HARMLESS_ANYWHERE = /^(?:type|role|currency|language|locale|(?:address)?country|countrycode)$/;
const HARMLESS =
  /^(?:query|categories|category|sku|handle|quantity|qty|price|amount|min|max|(?:min|max)price|limit|cursor|page|pagesize|offset|sort|adults|children|rooms|startdate|enddate|check(?:in|out)(?:date)?|brand|jsonrpc|version|delegate|idempotencykey)$/;
const HARMLESS_UNDER = /^(?:item\.title|ucpagent\.profile|\.method)$/;

/** Whether something typed says what to buy, and nothing of who buys it. */
export function isHarmless(name: string, parent: string, inPrivateGroup: boolean): boolean {
  if (HARMLESS_ANYWHERE.test(name)) return true;
  if (name === 'id' || name === 'ids') return THING_NAME.test(parent);
  return !inPrivateGroup && (HARMLESS.test(name) || THING_ID.test(name) || HARMLESS_UNDER.test(`${parent}.${name}`));
}
