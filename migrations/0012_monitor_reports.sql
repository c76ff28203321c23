ALTER TABLE `monitor_results` ADD `reason` text;--> statement-breakpoint
ALTER TABLE `monitor_results` ADD `report_seq` integer;--> statement-breakpoint
ALTER TABLE `monitor_results` ADD `report` text;