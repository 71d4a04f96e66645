"""What people see and type. Each part parses, calls the API, and shows the result."""
