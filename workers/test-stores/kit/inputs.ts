import { z } from 'zod';
import { HANDLER_ID } from './payment.ts';

export function text(description: string): z.ZodString {
  return z.string().max(500).describe(description);
}

export function person(description: string): z.ZodObject<Record<PersonField, z.ZodOptional<z.ZodString>>> {
  return z
    .object({
      first_name: text('Given name.').optional(),
      last_name: text('Family name.').optional(),
      // A malformed address is a business error with a message, so the format is advice and not enforced here.
      email: text('Email address for the receipt.').meta({ format: 'email' }).optional(),
      phone_number: text('Phone in E.164 form, e.g. +12025550100.').optional(),
    })
    .describe(description);
}

type PersonField = 'first_name' | 'last_name' | 'email' | 'phone_number';
export type Person = Partial<Record<PersonField, string>>;

export const instruments = z
  .array(
    z.object({
      id: text('Any id you choose, e.g. card_1.'),
      handler_id: text(`A handler id from ucp.payment_handlers: "${HANDLER_ID}".`),
      type: text('Kind of instrument, e.g. "card".'),
      credential: z
        .object({
          type: text('Kind of credential, e.g. "token".'),
          token: text('Test token: "tok_visa" approves, "tok_decline" declines.').optional(),
        })
        .describe('Proof of payment.')
        .optional(),
    }),
  )
  .max(10)
  .describe('Exactly one payment instrument.');
