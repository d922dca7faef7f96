"""How work runs, whatever it is about: `workers`, `memory`, `progress`, `arrays` and `jit`."""
