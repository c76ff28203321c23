INSERT INTO `workspaces` (`id`, `name`, `created_at`) VALUES ('owner', 'Owner', strftime('%Y-%m-%dT%H:%M:%fZ', 'now'));
