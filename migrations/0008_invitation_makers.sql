ALTER TABLE `invitations` ADD `created_by` text;--> statement-breakpoint
-- Whoever made these is no longer an owner, since every present owner joined later.
DELETE FROM `invitations` WHERE NOT EXISTS (SELECT 1 FROM `members` WHERE `members`.`workspace_id` = `invitations`.`workspace_id` AND `members`.`role` = 'owner' AND `members`.`joined_at` <= `invitations`.`created_at`);--> statement-breakpoint
-- Made in the seconds after their maker was removed.
DELETE FROM `tokens` WHERE `user_id` IS NOT NULL AND NOT EXISTS (SELECT 1 FROM `members` WHERE `members`.`workspace_id` = `tokens`.`workspace_id` AND `members`.`user_id` = `tokens`.`user_id`);
