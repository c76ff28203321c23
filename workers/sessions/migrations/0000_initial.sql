-- "If not exists", because a session that release 0.1.0 stored has most of these and no record of any migration.
CREATE TABLE IF NOT EXISTS `allowed_tools` (
	`merchant` text NOT NULL,
	`tool` text NOT NULL,
	PRIMARY KEY(`merchant`, `tool`)
);
--> statement-breakpoint
CREATE TABLE IF NOT EXISTS `calls_in_flight` (
	`id` text PRIMARY KEY NOT NULL,
	`facts` text NOT NULL,
	`write` text NOT NULL
);
--> statement-breakpoint
CREATE TABLE IF NOT EXISTS `deadlines` (
	`kind` text NOT NULL,
	`key` text NOT NULL,
	`due_at` integer NOT NULL,
	`failures` integer DEFAULT 0 NOT NULL,
	PRIMARY KEY(`kind`, `key`)
);
--> statement-breakpoint
CREATE INDEX IF NOT EXISTS `deadlines_by_time` ON `deadlines` (`due_at`);--> statement-breakpoint
CREATE TABLE IF NOT EXISTS `events` (
	`seq` integer PRIMARY KEY NOT NULL,
	`bytes` integer NOT NULL,
	`body` text NOT NULL
);
--> statement-breakpoint
CREATE TABLE IF NOT EXISTS `exchanges` (
	`seq` integer NOT NULL,
	`position` integer NOT NULL,
	`head` text NOT NULL,
	`request_body` text,
	`response_body` text,
	PRIMARY KEY(`seq`, `position`)
);
--> statement-breakpoint
CREATE TABLE IF NOT EXISTS `failed_calls` (
	`seq` integer PRIMARY KEY NOT NULL,
	`merchant` text NOT NULL,
	`tool` text NOT NULL,
	`recovered_by` integer
);
--> statement-breakpoint
CREATE INDEX IF NOT EXISTS `failed_calls_by_tool` ON `failed_calls` (`merchant`,`tool`,`recovered_by`);--> statement-breakpoint
CREATE TABLE IF NOT EXISTS `fallbacks` (
	`merchant` text NOT NULL,
	`tool` text NOT NULL,
	`reason` text NOT NULL,
	PRIMARY KEY(`merchant`, `tool`)
);
--> statement-breakpoint
CREATE TABLE IF NOT EXISTS `holds` (
	`merchant` text NOT NULL,
	`kind` text NOT NULL,
	`id` text NOT NULL,
	`hold` text NOT NULL,
	PRIMARY KEY(`merchant`, `kind`)
);
--> statement-breakpoint
CREATE UNIQUE INDEX IF NOT EXISTS `holds_id_unique` ON `holds` (`id`);--> statement-breakpoint
CREATE TABLE IF NOT EXISTS `private_values` (
	`value` text PRIMARY KEY NOT NULL
);
--> statement-breakpoint
CREATE TABLE IF NOT EXISTS `run_entries` (
	`position` integer PRIMARY KEY NOT NULL,
	`run_id` text NOT NULL,
	`entry` text NOT NULL
);
--> statement-breakpoint
CREATE INDEX IF NOT EXISTS `run_entries_by_run` ON `run_entries` (`run_id`,`position`);--> statement-breakpoint
CREATE TABLE IF NOT EXISTS `runs` (
	`id` text PRIMARY KEY NOT NULL,
	`state` text NOT NULL,
	`sealed_order` text NOT NULL
);
--> statement-breakpoint
CREATE TABLE IF NOT EXISTS `session` (
	`id` text PRIMARY KEY NOT NULL,
	`workspace_id` text NOT NULL,
	`title` text,
	`merchant` text,
	`share_token` text,
	`error_type` text,
	`event_count` integer DEFAULT 0 NOT NULL,
	`failure_count` integer DEFAULT 0 NOT NULL,
	`bytes` integer DEFAULT 0 NOT NULL,
	`searched_seq` integer DEFAULT 0 NOT NULL,
	`created_at` integer NOT NULL,
	`last_used_at` integer NOT NULL
);
--> statement-breakpoint
CREATE TABLE IF NOT EXISTS `unsettled_orders` (
	`id` text PRIMARY KEY NOT NULL,
	`args` text NOT NULL,
	`key` text NOT NULL
);
