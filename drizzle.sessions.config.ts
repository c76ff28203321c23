import { defineConfig } from 'drizzle-kit';

export default defineConfig({
  dialect: 'sqlite',
  schema: './workers/sessions/schema.ts',
  out: './workers/sessions/migrations',
});
