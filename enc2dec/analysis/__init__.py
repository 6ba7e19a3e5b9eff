"""Questions asked of a pipeline. Each answer is a frozen record, for pages and commands."""
