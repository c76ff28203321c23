export const BOOKING = 'dev.ucp.lodging.booking';
export const PAYMENT_TERMS = 'dev.ucp.common.payment.terms';
export const CANCELLATION = 'dev.ucp.lodging.policy.cancellation';
