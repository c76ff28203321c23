CREATE TABLE `audits` (
	`id` text PRIMARY KEY NOT NULL,
	`workspace_id` text NOT NULL,
	`domain` text NOT NULL,
	`summary` text NOT NULL,
	FOREIGN KEY (`workspace_id`) REFERENCES `workspaces`(`id`) ON UPDATE no action ON DELETE cascade
);
--> statement-breakpoint
CREATE INDEX `audits_workspace` ON `audits` (`workspace_id`,`id`);--> statement-breakpoint
CREATE INDEX `audits_domain` ON `audits` (`workspace_id`,`domain`,`id`);