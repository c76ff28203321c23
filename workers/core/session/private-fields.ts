// Which members of a message are private, judged by their names in the form that `normaliseName` gives.

const CREDENTIAL_LEAF =
  '(?:token|secret|password|apikey|mandate|cookie)$|^(?:credential|auth|authorization|cardnumber|pan|cv[cv]2?|cryptogram|pin|pincode|iban|accountnumber|mcpsessionid)$';
const CREDENTIAL_GROUP = '^(?:credentials?|tokenizationdata|paymentmethoddata|card|token)$';

const PERSONAL_LEAF =
  '(?:email|emailaddress|phone|phonenumber|buyerip)$|^(?:(?:first|last|full|given|family|middle|cardholder)name|(?:street|extended|shipping|billing|delivery|ip)?address(?:line)?[12]?|addresslocality|postalcode|postcode|zip|zipcode|birthdate|dateofbirth|lastdigits|last4|expiry(?:month|year)|latitude|longitude)$';
const PERSONAL_GROUP =
  '(?:address|addresses|addressestoadd)$|^(?:buyer|buyeridentity|booker|guests?|customer|contact|recipient|billing|destinations?)$';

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

/** Links that open a cart, a checkout or an order for whoever has them. */
export const CAPABILITY_LINK = /(?:continue|checkout|cart|permalink|orderstatus)url$/;

export function normaliseName(name: string): string {
  return name.toLowerCase().replace(/[^a-z0-9]/g, '');
}
