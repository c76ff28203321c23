import { z } from 'zod';
import { buyerContextSchema, nextCursorSchema, timestampSchema } from './common.ts';
import { modeSchema } from './status.ts';
import { abilitiesSchema } from './tokens.ts';

const roleSchema = z.enum(['owner', 'member']);
export type Role = z.infer<typeof roleSchema>;

export const workspaceSchema = z
  .object({ id: z.string(), name: z.string(), role: roleSchema })
  .meta({ id: 'Workspace' });
export type Workspace = z.infer<typeof workspaceSchema>;

export const meSchema = z
  .object({
    mode: modeSchema,
    guest: z.boolean(),
    user: z.object({ id: z.string(), name: z.string(), email: z.string() }).nullable(),
    workspace: workspaceSchema,
    workspaces: z.array(workspaceSchema),
    guest_work_waiting: z.boolean().meta({
      description:
        'What they did as a guest is kept once they own one workspace fewer, and lost if they sign out first.',
    }),
    abilities: abilitiesSchema,
    buyer_context: buyerContextSchema.meta({
      description: "The stored signals in force: the person's over the workspace's.",
    }),
    stores_origin: z.string().meta({ description: "Where the test stores' pages are served." }),
    sign_in: z
      .object({ github: z.boolean(), mail: z.boolean() })
      .meta({ description: 'What the operator has configured.' }),
  })
  .meta({ id: 'Me' });
export type Me = z.infer<typeof meSchema>;

export const workspaceInputSchema = z.strictObject({ name: z.string().trim().min(1).max(100) });
export const workspaceChoiceSchema = z.strictObject({ workspace_id: z.string().max(128) });
export const memberPatchSchema = z.strictObject({ role: roleSchema });

const memberSchema = z
  .object({ id: z.string(), name: z.string(), email: z.string(), role: roleSchema, joined_at: timestampSchema })
  .meta({ id: 'Member' });
export type Member = z.infer<typeof memberSchema>;

export const memberListSchema = z.object({ members: z.array(memberSchema), next: nextCursorSchema });

export const invitationInputSchema = z.strictObject({ role: roleSchema.default('member') });

const invitationSchema = z
  .object({ id: z.string(), role: roleSchema, expires_at: timestampSchema, created_at: timestampSchema })
  .meta({ id: 'Invitation' });
export type Invitation = z.infer<typeof invitationSchema>;

export const newInvitationSchema = invitationSchema.extend({
  url: z.string().meta({ description: 'Admits one person. Shown only this once.' }),
});
export type NewInvitation = z.infer<typeof newInvitationSchema>;

export const invitationListSchema = z.object({ invitations: z.array(invitationSchema), next: nextCursorSchema });

export const invitationPreviewSchema = z.object({ workspace_name: z.string(), role: roleSchema });
export type InvitationPreview = z.infer<typeof invitationPreviewSchema>;

const emailSchema = z.email().max(254);
const personSchema = z.object({ name: z.string().trim().min(1).max(100) });

/** What the sign-in library's routes must be sent, where it would take a blank name or refuse in a validator's words. */
export const SIGN_IN_INPUTS: Record<string, z.ZodType> = {
  'sign-up/email': personSchema.extend({ email: emailSchema, password: z.string().min(8).max(128) }),
  'sign-in/email': z.object({ email: emailSchema, password: z.string() }),
  'request-password-reset': z.object({ email: emailSchema }),
  'update-user': personSchema.partial(),
};
