const MESSAGES = {
  ENOTFOUND: 'getaddrinfo ENOTFOUND',
  ECONNRESET: 'read ECONNRESET',
  CERT_HAS_EXPIRED: 'certificate has expired',
};

export type NetworkFaultCode = keyof typeof MESSAGES;

/** Thrown in place of an HTTP answer, with the code and wording that Node gives the real failure. */
export class NetworkFault extends Error {
  readonly code: NetworkFaultCode;

  constructor(code: NetworkFaultCode) {
    super(MESSAGES[code]);
    this.code = code;
  }
}
