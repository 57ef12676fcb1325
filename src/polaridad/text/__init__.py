"""From raw texts to normalised tokens: one compiled step a module, run by `normalizer`."""
