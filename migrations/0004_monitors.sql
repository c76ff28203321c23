CREATE TABLE `monitor_alerts` (
	`id` text PRIMARY KEY NOT NULL,
	`monitor_id` text NOT NULL,
	`payload` text NOT NULL,
	`delivery` text NOT NULL,
	`attempts` text NOT NULL,
	`next_attempt_at` text,
	`created_at` text NOT NULL,
	FOREIGN KEY (`monitor_id`) REFERENCES `monitors`(`id`) ON UPDATE no action ON DELETE cascade
);
--> statement-breakpoint
CREATE INDEX `monitor_alerts_monitor` ON `monitor_alerts` (`monitor_id`,`id`);--> statement-breakpoint
CREATE INDEX `monitor_alerts_waiting` ON `monitor_alerts` (`monitor_id`,`delivery`,`id`);--> statement-breakpoint
CREATE INDEX `monitor_alerts_due` ON `monitor_alerts` (`next_attempt_at`) WHERE next_attempt_at is not null;--> statement-breakpoint
CREATE INDEX `monitor_alerts_age` ON `monitor_alerts` (`created_at`);--> statement-breakpoint
CREATE TABLE `monitor_baselines` (
	`monitor_id` text PRIMARY KEY NOT NULL,
	`snapshot` text NOT NULL,
	FOREIGN KEY (`monitor_id`) REFERENCES `monitors`(`id`) ON UPDATE no action ON DELETE cascade
);
--> statement-breakpoint
CREATE TABLE `monitor_days` (
	`monitor_id` text NOT NULL,
	`day` text NOT NULL,
	`checks` integer NOT NULL,
	`passed` integer NOT NULL,
	`total_latency_ms` integer NOT NULL,
	PRIMARY KEY(`monitor_id`, `day`),
	FOREIGN KEY (`monitor_id`) REFERENCES `monitors`(`id`) ON UPDATE no action ON DELETE cascade
);
--> statement-breakpoint
CREATE INDEX `monitor_days_age` ON `monitor_days` (`day`);--> statement-breakpoint
CREATE TABLE `monitor_manifests` (
	`monitor_id` text NOT NULL,
	`hash` text NOT NULL,
	`replaced_at` text,
	`body` text NOT NULL,
	PRIMARY KEY(`monitor_id`, `hash`),
	FOREIGN KEY (`monitor_id`) REFERENCES `monitors`(`id`) ON UPDATE no action ON DELETE cascade
);
--> statement-breakpoint
CREATE INDEX `monitor_manifests_age` ON `monitor_manifests` (`replaced_at`) WHERE replaced_at is not null;--> statement-breakpoint
CREATE TABLE `monitor_results` (
	`monitor_id` text NOT NULL,
	`seq` integer NOT NULL,
	`ok` integer NOT NULL,
	`grade` text,
	`latency_ms` integer NOT NULL,
	`tries` integer NOT NULL,
	`failure` text,
	`changes` text NOT NULL,
	`notable` integer NOT NULL,
	`manifest_hash` text,
	`checked_at` text NOT NULL,
	PRIMARY KEY(`monitor_id`, `seq`),
	FOREIGN KEY (`monitor_id`) REFERENCES `monitors`(`id`) ON UPDATE no action ON DELETE cascade
);
--> statement-breakpoint
CREATE INDEX `monitor_results_notable` ON `monitor_results` (`monitor_id`,`notable`,`seq`);--> statement-breakpoint
CREATE INDEX `monitor_results_age` ON `monitor_results` (`checked_at`);--> statement-breakpoint
CREATE TABLE `monitors` (
	`id` text PRIMARY KEY NOT NULL,
	`workspace_id` text NOT NULL,
	`domain` text NOT NULL,
	`interval_minutes` integer NOT NULL,
	`depth` text NOT NULL,
	`paused` integer DEFAULT false NOT NULL,
	`webhook_url` text,
	`webhook_secret` text NOT NULL,
	`public_token` text,
	`due_at` text NOT NULL,
	`claimed_at` text,
	`check_count` integer DEFAULT 0 NOT NULL,
	`state` text DEFAULT 'pending' NOT NULL,
	`failure` text,
	`recent` text DEFAULT '[]' NOT NULL,
	`manifest_hash` text,
	`created_at` text NOT NULL,
	FOREIGN KEY (`workspace_id`) REFERENCES `workspaces`(`id`) ON UPDATE no action ON DELETE cascade
);
--> statement-breakpoint
CREATE UNIQUE INDEX `monitors_public_token_unique` ON `monitors` (`public_token`);--> statement-breakpoint
CREATE INDEX `monitors_workspace` ON `monitors` (`workspace_id`,`id`);--> statement-breakpoint
CREATE INDEX `monitors_due` ON `monitors` (`paused`,`due_at`);--> statement-breakpoint
CREATE INDEX `monitors_claimed` ON `monitors` (`claimed_at`) WHERE claimed_at is not null;