permit (principal, action, resource);

forbid (principal, action == Action::"read_file", resource)
when { context.path like "*.env" || context.path like "*/.aws/*" };

forbid (principal, action == Action::"sql", resource)
when { context.query like "*DROP TABLE*" };
