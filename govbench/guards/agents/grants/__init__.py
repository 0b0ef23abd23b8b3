"""What a project declares that its coding agent may do, and how two versions of that differ. No hook is run."""
